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
    the_agent => "the agent", "l’agent";
    server_label => "Server", "Serveur";
    the_servers_own_words => "Description, in the server’s own words", "Description, selon le serveur lui-même";
    call_given_up => "The call is no longer waiting.", "L’appel n’attend plus de réponse.";
    folder_label => "Folder", "Dossier";
    host_label => "Host", "Machine";
    job_label => "CI job", "Tâche de CI";
    context_label => "Context", "Contexte";
    line_ends_label => "Line ends", "Fins de ligne";
    crlf_in_removed_lines => "CRLF in the removed lines", "CRLF dans les lignes retirées";
    crlf_in_added_lines => "CRLF in the added lines", "CRLF dans les lignes ajoutées";
    answer_one_question(text) => "Send your answer? {text}", "Envoyer votre réponse\u{a0}? {text}";
    answer_several_questions(count, first) => "Send your answers to {count} questions? The first: {first}",
        "Envoyer vos réponses à {count} questions\u{a0}? La première\u{a0}: {first}";
    yes_sends_the_form => "Fill in the form, then press Yes. No leaves this to the keyboard.",
        "Remplissez le formulaire, puis appuyez sur Oui. Avec Non, vous répondrez au clavier.";
    none_of_these => "None of these", "Aucun de ces choix";
    in_your_own_words(number) => "Another answer to question {number}, or a detail (optional)",
        "Autre réponse à la question {number}, ou précision (facultatif)";
    doctor_context => "askback doctor sent this, and needs no answer.", "Envoyé par askback doctor, qui n’attend pas de réponse.";
    doctor_done => "The test is over.", "Le test est terminé.";
}
