//! Projects, groups and reports.

catalogue! {
    feedback => "Feedback", "Retours";
    first_project => "My agents", "Mes agents";
    feedback_hint => "Reports from agents that a tool misled, and the keys and webhooks of each project.",
        "Les signalements des agents qu’un outil a induits en erreur, et les clés et webhooks de chaque projet.";
    open_the_feedback => "Open the feedback", "Ouvrir les retours";
    projects => "Projects", "Projets";
    new_project => "Name of a new project", "Nom d’un nouveau projet";
    project_name => "Name", "Nom";
    project_name_hint => "Your product, as agents know it. The tool’s description names it.",
        "Votre produit, tel que les agents le connaissent. La description de l’outil le nomme.";
    create_a_project => "Create a project", "Créer un projet";
    too_many_projects(most) => "Nothing was saved. You have {most} projects, which is the limit.",
        "Rien n’a été enregistré. Vous avez {most} projets, soit la limite.";
    set_up => "Set up", "Configurer";
    back_to_the_reports => "Back to the reports", "Retour aux signalements";
    guests_get_no_projects => "Projects, feedback keys and webhooks are for members. Whoever runs this server can add your address.",
        "Les projets, les clés de retour et les webhooks sont réservés aux membres. La personne qui gère ce serveur peut ajouter votre adresse.";
    feedback_keys => "Feedback keys", "Clés de retour";
    feedback_keys_hint => "Safe to ship in your product: a key can only add reports.",
        "À inclure sans risque dans votre produit\u{a0}: une clé ne peut qu’ajouter des signalements.";
    key_ending(ending) => "Key ending in {ending}", "Clé finissant par {ending}";
    made_on(time) => "Made {time}", "Créée le {time}";
    too_many_keys(most) => "Nothing was saved. This project has {most} keys, which is the limit: revoke one.",
        "Rien n’a été enregistré. Ce projet a {most} clés, soit la limite\u{a0}: révoquez-en une.";
    as_an_mcp_server => "As an MCP server with the one tool", "Comme serveur MCP, avec ce seul outil";
    for_a_drop_in => "The URL for a drop-in", "L’URL pour un module d’intégration";
    reports_left_today(left, limit) => "Reports left today: {left} of {limit}.", "Signalements restants aujourd’hui\u{a0}: {left} sur {limit}.";
    delete_the_project => "Delete the project", "Supprimer le projet";
    project_deletion_warning => "This deletes its reports, keys and webhooks, and cannot be undone.",
        "Cela supprime définitivement ses signalements, ses clés et ses webhooks.";
    not_its_name => "Nothing was deleted: that is not the project’s name.", "Rien n’a été supprimé\u{a0}: ce n’est pas le nom du projet.";
    download_the_reports => "Download the reports", "Télécharger les signalements";

    triage => "Triage by an agent", "Tri par un agent";
    triage_hint => "Add this URL to an agent. It can then merge, rank and close groups, with its prompt triage_feedback.",
        "Ajoutez cette URL à un agent. Il pourra fusionner, classer et clore les groupes, avec son prompt triage_feedback.";
    let_it_triage => "Also let it triage feedback", "L’autoriser aussi à trier les retours";
    triage_consent_title => "Let this app triage your feedback?", "Autoriser cette application à trier vos retours\u{a0}?";
    app_can_triage => "It can read the reports of the projects that you tick, and merge, rank, summarise and close their groups.",
        "Elle peut lire les signalements des projets cochés, et fusionner, classer, résumer ou clore leurs groupes.";
    app_cannot_ask => "It cannot ask or answer questions, or write notes to agents.",
        "Elle ne peut ni poser de questions, ni y répondre, ni écrire de notes aux agents.";
    pick_a_project => "Nothing was connected. Tick at least one project.", "Rien n’a été connecté. Cochez au moins un projet.";
    may_triage(projects) => "May triage: {projects}", "Peut trier\u{a0}: {projects}";

    filters => "Filters", "Filtres";
    apply => "Apply", "Appliquer";
    bad_filter(limit) => "A filter has up to {limit} characters.", "Un filtre compte au plus {limit} caractères.";
    status => "Status", "État";
    status_open => "Open", "Ouvert";
    status_fixed => "Fixed", "Corrigé";
    status_ignored => "Ignored", "Ignoré";
    status_merged => "Merged", "Fusionné";
    status_any => "All", "Tous";
    priority => "Priority", "Priorité";
    priority_high => "High priority", "Priorité haute";
    priority_medium => "Medium priority", "Priorité moyenne";
    priority_low => "Low priority", "Priorité basse";
    no_priority => "None", "Aucune";
    no_groups => "No reports here.", "Aucun signalement ici.";
    first_project_hint => "Your connected agents report here, with send_feedback, about any tool that they use.",
        "Vos agents connectés signalent ici, avec send_feedback, tout outil qu’ils utilisent.";
    other_project_hint => "Reports arrive with one of this project’s feedback keys.", "Les signalements arrivent avec une clé de retour de ce projet.";
    no_group_matches => "No report matches these filters. Part of a name will do, and a model and a harness must be in the same report.",
        "Aucun signalement ne correspond à ces filtres. Une partie d’un nom suffit, et le modèle et l’appli doivent figurer dans le même signalement.";
    clear_the_filters => "Clear the filters", "Effacer les filtres";
    none_with_this_status => "No group has this status.", "Aucun groupe n’est dans cet état.";
    matches_have_another_status => "The groups that match these filters have another status.",
        "Les groupes qui correspondent à ces filtres sont dans un autre état.";
    show_every_status => "Show every status", "Afficher tous les états";
    no_match_so_far => "None of the groups so far matches these filters.", "Aucun des groupes examinés jusqu’ici ne correspond à ces filtres.";
    no_more_groups => "There are no more groups.", "Il n’y a pas d’autres groupes.";
    more_groups => "More groups", "Autres groupes";
    no_action => "No action named", "Aucune action nommée";
    one_report => "1 report", "1 signalement";
    many_reports(count) => "{count} reports", "{count} signalements";
    of_which_merged(count) => "({count} merged)", "(dont {count} par fusion)";
    latest_on(time) => "Latest: {time}", "Dernier\u{a0}: {time}";
    first_on(time) => "First: {time}", "Premier\u{a0}: {time}";
    chart(count, most) => "Last 30 days: {count} · Busiest day: {most}", "30 derniers jours\u{a0}: {count} · Pic\u{a0}: {most}";

    action_label => "Action", "Action";
    model_label => "Model", "Modèle";
    harness_label => "Harness", "Appli";
    version_label => "Version", "Version";
    client_label => "Client", "Client";
    workspace_label => "Workspace", "Espace de travail";
    problem_label => "Problem", "Problème";
    situation_label => "Situation", "Situation";
    expected_label => "Expected", "Attendu";
    details_label => "Details", "Détails";
    labelled(label, value) => "{label}: {value}", "{label}\u{a0}: {value}";

    summary => "Summary", "Résumé";
    fix_url => "Address of the fix", "Adresse du correctif";
    note => "Note to agents", "Note aux agents";
    note_hint => "Such as a workaround. Every agent that reports this problem gets it back, so treat it as public.",
        "Un contournement, par exemple. Tout agent qui signale ce problème la reçoit\u{a0}: considérez-la comme publique.";
    status_and_note => "Status and note", "État et note";
    duplicate_of => "Duplicate of", "Doublon de";
    not_a_duplicate => "No other group", "Aucun autre groupe";
    merged_into => "Merged into", "Fusionné dans";
    shown_as_one => "The figures, reports, status and note below are those of the whole group.",
        "Les chiffres, les signalements, l’état et la note ci-dessous sont ceux du groupe entier.";
    maybe_the_same_as => "Perhaps the same tool as", "Peut-être le même outil que";
    merge_them => "Merge the two", "Fusionner les deux";
    changed_meanwhile => "Nothing was saved. The note or the summary was changed after you opened this page, and now reads as shown. Save again to replace it with yours.",
        "Rien n’a été enregistré. La note ou le résumé a changé depuis l’ouverture de cette page\u{a0}: son texte actuel est affiché. Enregistrez de nouveau pour le remplacer par le vôtre.";
    merged_here => "Merged into this group", "Fusionnés dans ce groupe";
    cannot_merge => "Nothing was saved. Merge it into a group that is not itself a duplicate and has fewer than 20, and move its own duplicates first.",
        "Rien n’a été enregistré. Choisissez un groupe qui n’est pas lui-même un doublon et qui en a moins de 20, et déplacez d’abord les doublons de celui-ci.";
    too_long(label, limit) => "Nothing was saved. “{label}” takes up to {limit} characters.",
        "Rien n’a été enregistré. «\u{a0}{label}\u{a0}» compte au plus {limit} caractères.";
    bad_fix_url(limit) => "Nothing was saved. The address of the fix starts with https:// or http://, and has up to {limit} characters.",
        "Rien n’a été enregistré. L’adresse du correctif commence par https:// ou http://, et compte au plus {limit} caractères.";
    reports => "Reports", "Signalements";
    strangers_wrote_these => "Agents wrote these, and nothing in them is checked.", "Des agents les ont écrits, et rien n’y est vérifié.";
    older_reports => "Older reports", "Signalements plus anciens";
}
