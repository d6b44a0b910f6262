//! Slack: its messages, its dialog, and its stand-in in the outbox.

catalogue! {
    more_ways => "Comment, or another answer", "Commenter, ou répondre autrement";
    dialog_title => "Your answer", "Votre réponse";
    send_the_answer => "Send", "Envoyer";
    cancel_the_dialog => "Cancel", "Annuler";
    too_long_for_slack => "It does not fit here whole, so it has no buttons.",
        "Elle ne tient pas ici en entier, et n’a donc pas de boutons.";
    now_also_asked(people) => "Still unanswered, so this now also goes to {people}.",
        "Toujours sans réponse\u{a0}: la question est maintenant aussi posée à {people}.";
    not_of_this_workspace => "Nothing was answered: only full, active members of this workspace can answer.",
        "Aucune réponse n’a été envoyée\u{a0}: seuls les membres actifs de cet espace de travail, hors invités, peuvent répondre.";
    not_yours_in_slack => "Nothing was answered: this question was not put to your address, or you have turned Slack off in askback.",
        "Aucune réponse n’a été envoyée\u{a0}: cette question n’a pas été posée à votre adresse, ou vous avez désactivé Slack dans askback.";
    dialog_not_opened => "The dialog could not be opened. Press again, or answer in the inbox.",
        "La fenêtre n’a pas pu s’ouvrir. Réessayez, ou répondez dans la boîte de réception.";
    dialog_overtaken => "Nothing was sent: the votes have changed the values since you opened this. Close it, and open it again.",
        "Rien n’a été envoyé\u{a0}: les votes ont changé les valeurs depuis son ouverture. Fermez la fenêtre, puis rouvrez-la.";
    found_by_address(address) => "Questions go to the account of {address}.",
        "Les questions sont envoyées au compte de {address}.";
    app_waits_for_quiet_hours(app) => "{app} cannot be silent, so it waits for your quiet hours to end.",
        "{app} ne peut pas rester silencieux\u{a0}: il attend la fin de vos heures calmes.";
    app_under_protection(app) => "Turn {app} on below only if your mailbox alone cannot sign in to it.",
        "N’activez {app} ci-dessous que si votre boîte mail ne suffit pas pour s’y connecter.";
    no_slack_here => "This server has no Slack, so nothing is posted in that channel.",
        "Ce serveur n’a pas Slack\u{a0}: rien n’est publié dans ce canal.";
    slack_channel => "Id of a Slack channel that gets it too", "Identifiant d’un canal Slack qui la reçoit aussi";
    posted_in(channel) => "Its Slack channel is {channel}.",
        "Son canal Slack est {channel}.";
    bad_slack_channel => "Give the channel’s id, such as C0123456789, or its link. The id is at the foot of the channel’s details.",
        "Indiquez l’identifiant du canal, par exemple C0123456789, ou son lien. Il figure en bas des détails du canal.";
    press_as => "Press as", "Appuyer en tant que";
}
