//! Granting a standing approval, and the list of those that are live.

catalogue! {
    do_not_ask_again(choice) => "With “{choice}”, do not ask again", "Avec «\u{a0}{choice}\u{a0}», ne plus demander";
    ask_every_time => "Ask me every time", "Me demander à chaque fois";
    for_an_hour => "For an hour", "Pendant une heure";
    for_a_day => "For a day", "Pendant un jour";
    for_a_week => "For a week", "Pendant une semaine";
    standing_covers(connection) => "Until then, whatever {connection} asks within this scope is approved unseen, with any details:",
        "D’ici là, tout ce que {connection} demande dans ce périmètre est approuvé sans vous être montré, quels qu’en soient les détails\u{a0}:";
    bad_term => "Nothing was sent. Pick from the list how long not to be asked again.",
        "Rien n’a été envoyé. Choisissez dans la liste la durée sans nouvelle demande.";
    standing_granted(time) => "It came with a standing approval until {time}, unless that is ended sooner, for:",
        "Elle s’accompagne d’une approbation permanente jusqu’au {time}, sauf arrêt anticipé, pour\u{a0}:";
    was_let_through => "Nobody was asked. A standing approval let it through, for:",
        "La question n’a été posée à personne. Une approbation permanente l’a validée, pour\u{a0}:";
    see_standing_approvals => "See or end standing approvals", "Voir ou arrêter les approbations permanentes";
    via_standing => "by a standing approval", "par une approbation permanente";

    standing_approval => "Standing approval", "Approbation permanente";
    standing_approvals => "Standing approvals", "Approbations permanentes";
    standing_approvals_hint => "Each lets one connection go ahead within its scope, with nobody asked.",
        "Chacune laisse une connexion agir dans son périmètre, sans rien demander.";
    standing_approvals_live(count) => "Standing approvals in force: {count}",
        "Approbations permanentes en cours\u{a0}: {count}";
    standing_until(time) => "Until {time}.", "Jusqu’au {time}.";
    granted_by(person) => "Granted by {person}", "Accordée par {person}";
    let_through_so_far(count) => "Let through so far: {count}", "Demandes validées à ce jour\u{a0}: {count}";
    all_it_let_through => "All that it has let through", "Tout ce qu’elle a validé";
    end_it => "End", "Arrêter";
    standing_ended => "The standing approval has ended. The agent must ask again.",
        "L’approbation permanente est arrêtée. L’agent devra de nouveau demander.";
}
