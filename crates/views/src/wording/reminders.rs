//! The reminder before a long question expires.

catalogue! {
    remind_me => "Remind me before a long question expires",
        "Me relancer avant l’expiration d’une question de longue durée";
    reminder_hint => "A question that is open for over an hour is sent once more, when a quarter of its time is left.",
        "Une question ouverte plus d’une heure est renvoyée une fois, quand il reste un quart du délai.";
    reminder(left, text) => "Reminder, {left}: {text}", "Rappel, {left}\u{a0}: {text}";
    as_a_reminder(channel) => "{channel}, as a reminder", "{channel}, en rappel";
}
