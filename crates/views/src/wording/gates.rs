//! The questions that the `askback` command asks.

catalogue! {
    comment_refuses => "A script is asking. It cannot read a comment, so an answer with a comment counts as a refusal.",
        "La demande vient d’un script, qui ne lit pas les commentaires\u{a0}: une réponse commentée vaut refus.";
    comment_goes_to(client) => "Only a Yes with no comment lets this go ahead. A comment stops it, and is passed on to {client}.",
        "Seul un Oui sans commentaire l’autorise. Un commentaire vaut refus, et il est transmis à {client}.";
    run_this(command) => "Run this command? {command}", "Exécuter cette commande\u{a0}? {command}";
    run_a_long_command(length) => "Run a command of {length} characters? Read it whole before you answer.",
        "Exécuter une commande de {length} caractères\u{a0}? Lisez-la en entier avant de répondre.";
    what_a_mask_means(mask) => "{mask} stands for what looked like a secret. It is hidden from you, and will be used as it was written. Refuse if you expect no secret there.",
        "{mask} remplace ce qui ressemblait à un secret. La valeur vous est cachée, et sera utilisée telle quelle. Refusez si vous n’attendez aucun secret à cet endroit.";
    edit_this(file) => "Edit {file}?", "Modifier {file}\u{a0}?";
    write_this(file) => "Create or overwrite {file}?", "Créer ou écraser {file}\u{a0}?";
    call_this(tool) => "Use {tool}?", "Utiliser {tool}\u{a0}?";
    call_this_on(tool, server) => "Use {tool} on {server}?", "Utiliser {tool} sur {server}\u{a0}?";
    a_file => "a file", "un fichier";
    a_tool => "a tool", "un outil";
    command_label => "Command", "Commande";
    tool_label => "Tool", "Outil";
    folder_label => "Folder", "Dossier";
    host_label => "Host", "Machine";
    job_label => "CI job", "Tâche de CI";
    context_label => "Context", "Contexte";
    line_ends_label => "Line ends", "Fins de ligne";
    crlf_in_removed_lines => "CRLF in the removed lines", "CRLF dans les lignes retirées";
    crlf_in_added_lines => "CRLF in the added lines", "CRLF dans les lignes ajoutées";
    several_questions(count, first) => "{count} questions, starting with: {first}",
        "{count} questions, à commencer par\u{a0}: {first}";
    none_of_these => "None of these", "Aucun de ces choix";
    in_your_own_words => "Another answer, or a detail (optional)", "Autre réponse, ou précision (facultatif)";
    send_answers => "Send", "Envoyer";
    answer_at_the_keyboard => "I will answer at the keyboard", "Je répondrai au clavier";
    doctor_context => "askback doctor sent this, and needs no answer.", "Envoyé par askback doctor, qui n’attend pas de réponse.";
    doctor_done => "The test is over.", "Le test est terminé.";
}
