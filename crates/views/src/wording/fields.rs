//! The values that an agent proposes, and that a person may correct.

catalogue! {
    check_the_values => "Check these, and correct what is wrong", "Vérifiez ces valeurs, et corrigez-les si besoin";
    values_to_check => "Values that you can correct before you confirm",
        "Valeurs que vous pouvez corriger avant de confirmer";
    the_values => "The values", "Les valeurs";
    check_and_answer => "Check the values and answer", "Vérifier les valeurs et répondre";
    check_and_answer_at(link) => "Check the values and answer: {link}", "Vérifier les valeurs et répondre\u{a0}: {link}";
    ticked => "Yes", "Oui";
    unticked => "No", "Non";
    empty_value => "(empty)", "(vide)";
    for_you_to_fill_in => "(not filled in)", "(non renseigné)";
    pick_one => "Choose…", "Choisir…";
    changed => "Changed", "Modifié";
    with_changes(choice, changes) => "{choice} (changed: {changes})", "{choice} (modifié\u{a0}: {changes})";
    agent_proposed => "The agent proposed:", "L’agent proposait\u{a0}:";
    has_hidden_characters => "It has hidden characters, which are spelled out here:",
        "Ce texte a des caractères invisibles, que voici en clair\u{a0}:";
    values_already_approved(person) => "{person} has approved these values. If you change any, the question closes as not approved.",
        "{person} a approuvé ces valeurs. Si vous en changez une, la question se ferme sans être approuvée.";
    unsent_values => "Your changes, which were not sent", "Vos modifications, qui n’ont pas été envoyées";

    values_needed => "Nothing was sent. Check the values first, then press again.",
        "Rien n’a été envoyé. Vérifiez d’abord les valeurs, puis appuyez de nouveau.";
    values_overtaken => "Nothing was sent: the votes have changed the values since you opened this. Check them, then answer again.",
        "Rien n’a été envoyé\u{a0}: les votes ont changé les valeurs depuis votre lecture. Vérifiez-les, puis répondez de nouveau.";
    mend_the_marked_fields => "Nothing was sent. Correct what is marked, then press again.",
        "Rien n’a été envoyé. Corrigez ce qui est signalé, puis appuyez de nouveau.";
    write_a_number => "Write a number, such as 1234.5, with no unit.",
        "Écrivez un nombre, par exemple 1234,5, sans unité.";
    too_many_digits(most) => "Write at most {most} digits.", "Écrivez {most} chiffres au plus.";
    which_number(whole, fraction) => "This could mean two numbers. Write {whole} or {fraction}.",
        "Cela peut désigner deux nombres. Écrivez {whole} ou {fraction}.";
    pick_a_choice => "Pick from the choices.", "Faites un choix dans la liste.";
    too_much_text(length, limit) => "The texts have {length} characters in all, and the limit is {limit}.",
        "Les textes comptent {length} caractères en tout, et la limite est de {limit}.";
}
