//! Notices.

catalogue! {
    notice => "Notice", "Avis";
    notices => "Notices", "Avis";
    older_notices => "Older notices", "Avis plus anciens";
    no_notices => "There is no notice here.", "Il n’y a aucun avis ici.";
    tells_you => "lets you know", "vous informe";
    tells_the_team(team) => "lets the team {team} know", "informe l’équipe {team}";
    needs_no_answer => "This needs no answer.", "Aucune réponse n’est attendue.";
    sent_by(connection, time) => "Sent by {connection} on {time}.", "Envoyé par {connection} le {time}.";
    sent_to(people) => "Sent to {people}.", "Envoyé à {people}.";
    read_it_all => "Read it all in the inbox", "Tout lire dans la boîte de réception";
    sms_needs_no_answer => "No reply needed.", "Inutile de répondre.";
    sms_rest_of_notice(link) => "No reply needed. Read it all: {link}", "Inutile de répondre. Tout lire : {link}";
}
