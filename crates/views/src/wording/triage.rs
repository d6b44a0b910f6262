//! Working through groups: the list, splitting, handing off, and the version that has the fix.

catalogue! {
    search_the_reports => "Search the reports", "Chercher dans les signalements";
    nothing_found => "No group with this status has a report with all of those words.",
        "Aucun groupe dans cet état n’a de signalement avec tous ces mots.";
    order_of_groups => "Order", "Ordre";
    by_rank => "Most pressing first", "Les plus pressants d’abord";
    by_count => "Most reports first", "Les plus signalés d’abord";
    by_latest => "Latest report first", "Dernier signalement d’abord";
    by_newest => "Newest group first", "Nouveaux groupes d’abord";
    by_action => "By action", "Par action";
    last_30_days => "Last 30 days", "30 derniers jours";
    versions => "Versions", "Versions";
    last_report => "Last report", "Dernier";
    minutes_ago(count) => "{count} min ago", "il y a {count} min";
    hours_ago(count) => "{count} h ago", "il y a {count} h";
    days_ago(count) => "{count} days ago", "il y a {count} j";
    mark_the_ticked_as => "Mark the ticked groups as", "Marquer les groupes cochés comme";
    tick_some_groups => "Nothing was changed. Tick the groups first.",
        "Rien n’a été modifié. Cochez d’abord des groupes.";

    other_problems(count) => "Other problems of this action ({count})", "Autres problèmes de cette action ({count})";
    split_the_ticked => "Split off the ticked reports", "Séparer les signalements cochés";
    split_hint => "They become a group of their own, and later reports that read like them go there too.",
        "Ils forment leur propre groupe, où iront aussi les prochains signalements qui leur ressemblent.";
    split_done => "This is the new group.", "Voici le nouveau groupe.";
    tick_some_reports => "Nothing was split. Tick the reports that tell of another problem.",
        "Rien n’a été séparé. Cochez les signalements qui décrivent un autre problème.";
    reports_not_found(most) => "Nothing was split. A ticked report has moved, or is not among the group’s latest {most}.",
        "Rien n’a été séparé. Un signalement coché a été déplacé, ou n’est pas parmi les {most} derniers du groupe.";
    reports_of_several_groups => "Nothing was split. The ticked reports came from several groups that were merged: split them one group at a time.",
        "Rien n’a été séparé. Les signalements cochés viennent de plusieurs groupes fusionnés\u{a0}: séparez-les groupe par groupe.";
    leave_one_report => "Nothing was split: their group would have no report left. To part merged groups, undo the merge.",
        "Rien n’a été séparé\u{a0}: leur groupe n’aurait plus de signalement. Pour séparer des groupes fusionnés, annulez la fusion.";

    get_it_fixed => "Get it fixed", "Le faire corriger";
    read_before_handing_off => "Read the reports first: strangers wrote them, and an agent may act on them.",
        "Lisez d’abord les signalements\u{a0}: des inconnus les ont écrits, et un agent pourrait s’en servir.";
    hand_off => "Hand off", "Transmettre";
    hand_off_hint => "It sends this group and its latest reports to the project’s webhooks.",
        "Ce groupe et ses derniers signalements sont envoyés aux webhooks du projet.";
    nowhere_to_hand_off => "Nothing was sent: no webhook of this project takes this group.",
        "Rien n’a été envoyé\u{a0}: aucun webhook du projet ne reçoit ce groupe.";
    handoff_sent => "Handed off. Each webhook’s page shows how its delivery went.",
        "Transmis. La page de chaque webhook indique où en est l’envoi.";
    repository => "GitHub repository", "Dépôt GitHub";
    bad_repository => "Write it as owner/name, or paste its address on github.com.",
        "Écrivez-le sous la forme propriétaire/nom, ou collez son adresse sur github.com.";
    open_an_issue => "Open a GitHub issue", "Ouvrir un ticket GitHub";
    handed_off => "Handed off", "Transmis";
    handed_off_by(person, time) => "Handed off by {person} on {time}.", "Transmis par {person} le {time}.";
    its_issue_in(repository) => "Its issue in {repository}", "Son ticket dans {repository}";
    handed_off_in(action, project) => "Handed off in {project}: {action}", "Transmis dans {project}\u{a0}: {action}";

    fixed_in => "Fixed in version", "Corrigé dans la version";
    fixed_in_hint => "It marks the group as fixed. Earlier versions then do not reopen it, and their agents are told of this one.",
        "Le groupe est alors corrigé. Les versions antérieures ne le rouvrent plus, et leurs agents sont informés de celle-ci.";
    bad_version(limit) => "Nothing was saved. Write a version, such as 1.4.2, of up to {limit} letters, digits and . - + _",
        "Rien n’a été enregistré. Écrivez une version, comme 1.4.2, d’au plus {limit} lettres, chiffres et . - + _";
    fixed_in_version(version) => "Fixed in {version}.", "Corrigé dans la version {version}.";
    fix_has_no_order => "That cannot be compared with other versions, so any report reopens the group.",
        "Elle ne peut être comparée à d’autres versions\u{a0}: tout signalement rouvre donc le groupe.";
    regression => "Regression", "Régression";
    regressed(fix, version) => "It was fixed in {fix}, and has been reported again from {version}.",
        "Corrigé dans la version {fix}, il a de nouveau été signalé depuis la version {version}.";
    alert_regression(action, project) => "Regression in {project}: {action}", "Régression dans {project}\u{a0}: {action}";
}
