//! Passkeys, and changes to a person's factors.

catalogue! {
    passkey => "Passkey", "Clé d’accès";
    passkeys => "Passkeys", "Clés d’accès";
    passkeys_hint => "Sign in, or confirm a decision, with your fingerprint, face or PIN. An agent that reads your mail cannot.",
        "Connectez-vous, ou confirmez une décision, par empreinte, visage ou code. Un agent qui lit vos e-mails ne le peut pas.";
    manage_passkeys => "Manage passkeys", "Gérer les clés d’accès";
    passkey_name => "Name", "Nom";
    new_passkey_name => "Name of the new passkey", "Nom de la nouvelle clé";
    passkey_name_hint => "Such as the device that holds it. Adding or removing one signs out your other browsers.",
        "Par exemple, l’appareil qui la contient. En ajouter ou en retirer une déconnecte vos autres navigateurs.";
    add_a_passkey => "Add a passkey", "Ajouter une clé d’accès";
    rename_passkey => "Rename", "Renommer";
    passkey_added_on(time) => "Added on {time}.", "Ajoutée le {time}.";
    passkey_used_on(time) => "Last used on {time}.", "Dernière utilisation le {time}.";
    passkey_never_used => "Not used yet.", "Pas encore utilisée.";
    passkey_works_at(origin) => "It works only at {origin}.", "Elle ne fonctionne qu’à l’adresse {origin}.";
    too_many_passkeys(most) => "Nothing was added: you have {most} passkeys. Remove one first.",
        "Rien n’a été ajouté\u{a0}: vous avez {most} clés d’accès. Retirez-en d’abord une.";
    passkey_holds_protection => "Nothing was removed: you could not sign in without it. Add a passkey or a phone first, or turn mailbox protection off.",
        "Rien n’a été retiré\u{a0}: sans elle, vous ne pourriez plus vous connecter. Ajoutez d’abord une clé ou un téléphone, ou désactivez la protection de la boîte mail.";
    passkey_holds_decisions => "Nothing was removed: your decisions need it. Add another first, or stop asking for a passkey for each decision.",
        "Rien n’a été retiré\u{a0}: vos décisions l’exigent. Ajoutez-en d’abord une autre, ou cessez d’exiger une clé pour chaque décision.";
    each_decision => "A passkey for each decision", "Une clé d’accès pour chaque décision";
    each_decision_hint => "No answer then counts without your passkey, except a refusal. Messages bring only the link, and standing approvals do not apply.",
        "Aucune réponse ne compte alors sans votre clé, sauf un refus. Les messages n’apportent que le lien, et les approbations permanentes ne s’appliquent pas.";
    each_decision_is_on => "It is on.", "C’est activé.";
    require_passkey => "Approving needs a passkey", "Il faut une clé d’accès pour approuver";
    members_without_passkey(people) => "These members have no passkey, so they can only refuse, and whoever reads their mail could add one: {people}.",
        "Ces membres n’ont pas de clé d’accès\u{a0}: ils ne peuvent que refuser, et quiconque lit leurs e-mails pourrait en ajouter une\u{a0}: {people}.";
    stack_has_moved(origin) => "This server is now at {origin}, where the passkeys made here do not work.",
        "Ce serveur est désormais à l’adresse {origin}, où les clés créées ici ne fonctionnent pas.";
    get_a_link_there => "Get a link to add one there", "Obtenir un lien pour y en ajouter une";
    add_one_there => "Add a passkey there", "Y ajouter une clé d’accès";

    passkeys_need_a_name => "Passkeys do not work at an IP address. Start askback with --host localhost.",
        "Les clés d’accès ne fonctionnent pas sur une adresse IP. Lancez askback avec --host localhost.";
    no_passkey_yet => "You have no passkey yet.", "Vous n’avez pas encore de clé d’accès.";
    passkeys_are_elsewhere => "A passkey works only at the address where it was made. For one that was made elsewhere, go on at:",
        "Une clé d’accès ne fonctionne qu’à l’adresse où elle a été créée. Pour une clé créée ailleurs, continuez sur\u{a0}:";
    perhaps_given_up(origin) => "{origin}, only if you know that this server is still there.",
        "{origin}, seulement si vous savez que ce serveur s’y trouve encore.";
    lost_every_factor => "If you can use none of your passkeys or phones, ask whoever runs this server to reset them.",
        "Si vous ne pouvez utiliser aucune de vos clés ni aucun de vos téléphones, demandez à la personne qui gère ce serveur de les réinitialiser.";
    passkey_unsupported => "This browser cannot use passkeys, or has scripts turned off. Nothing was sent. Open this page in another.",
        "Ce navigateur ne peut pas utiliser de clé d’accès, ou bloque les scripts. Rien n’a été envoyé. Ouvrez cette page dans un autre.";
    passkey_cancelled => "No passkey was given, so nothing was sent. You can try again.",
        "Aucune clé d’accès n’a été fournie, et rien n’a été envoyé. Vous pouvez réessayer.";
    passkey_is_known => "This device has one of your passkeys already.",
        "Cet appareil a déjà l’une de vos clés d’accès.";
    passkey_refused => "That passkey was not accepted: it is not yours or has been removed, or this page was too old. Nothing was changed. Try again.",
        "Cette clé d’accès n’a pas été acceptée\u{a0}: elle n’est pas la vôtre ou a été retirée, ou cette page était trop ancienne. Rien n’a été modifié. Réessayez.";

    sign_in_with_a_passkey => "Sign in with a passkey", "Se connecter avec une clé d’accès";
    use_my_passkey => "Use my passkey", "Utiliser ma clé d’accès";
    use_a_code_instead => "Get a code instead", "Recevoir plutôt un code";
    code_needs_a_passkey => "No code was sent: mailbox protection is on, and you have no phone. Sign in with your passkey, or ask whoever runs this server to reset it.",
        "Aucun code n’est parti\u{a0}: la protection de la boîte mail est activée, et vous n’avez pas de téléphone. Connectez-vous avec votre clé d’accès, ou demandez à la personne qui gère ce serveur de la réinitialiser.";
    confirm_it_is_you => "Confirm that it is you", "Confirmez que c’est bien vous";
    confirm_hint => "Changing how you sign in or approve needs more than your mailbox. A confirmation lasts ten minutes.",
        "Pour changer votre façon de vous connecter ou d’approuver, la boîte mail ne suffit pas. Une confirmation vaut dix minutes.";
    unconfirmed => "Nothing was changed, since this needs your passkey or your phone. Confirm in a new tab, then come back and send it again.",
        "Rien n’a été modifié\u{a0}: il faut votre clé d’accès ou votre téléphone. Confirmez dans un nouvel onglet, puis revenez l’envoyer de nouveau.";
    send_a_code_to_my_phone => "Send a code to my phone", "Envoyer un code à mon téléphone";

    answer_needs_passkey => "Your answer needs your passkey, unless you refuse.",
        "Votre réponse exige votre clé d’accès, sauf si vous refusez.";
    mail_can_only_refuse => "Your answer needs your passkey. Whoever has this mail can only refuse for you. Replies to it are not read.",
        "Votre réponse exige votre clé d’accès. Quiconque a ce message ne peut que refuser à votre place. Les réponses par e-mail ne sont pas lues.";
    answer_on_its_page => "Nothing was answered: this needs your passkey. Answer it in your inbox.",
        "Aucune réponse n’a été envoyée\u{a0}: il faut votre clé d’accès. Répondez dans votre boîte de réception.";
    answer_with_passkey_at(link) => "It needs your passkey: {link}", "Il faut votre clé d’accès\u{a0}: {link}";
    confirm_your_answer => "Confirm your answer", "Confirmez votre réponse";
    not_sent_until_signed => "It is not sent until your passkey confirms it.",
        "Elle n’est envoyée qu’une fois confirmée par votre clé d’accès.";
    your_answer => "Your answer", "Votre réponse";
    change_my_answer => "Change my answer", "Modifier ma réponse";
    confirmed_by_passkey => "Confirmed with a passkey.", "Confirmée avec une clé d’accès.";
    with_a_passkey(details) => "{details}, with a passkey", "{details}, avec une clé d’accès";

    factor_changed(change) => "Security: {change}. If that was not you, tell whoever runs this server at once.",
        "Sécurité\u{a0}: {change}. Si ce n’était pas vous, prévenez aussitôt la personne qui gère ce serveur.";
    passkey_was_added(name) => "the passkey “{name}” was added", "la clé d’accès «\u{a0}{name}\u{a0}» a été ajoutée";
    passkey_was_removed(name) => "the passkey “{name}” was removed", "la clé d’accès «\u{a0}{name}\u{a0}» a été retirée";
    decisions_need_a_passkey => "each decision now needs a passkey",
        "chaque décision exige désormais une clé d’accès";
    decisions_need_no_passkey => "decisions no longer need a passkey", "les décisions n’exigent plus de clé d’accès";
    phone_was_added(number) => "the phone {number} was added", "le téléphone {number} a été ajouté";
    phone_was_removed => "your phone was removed", "votre téléphone a été retiré";
    telegram_was_paired(name) => "the Telegram account {name} was paired", "le compte Telegram {name} a été associé";
    telegram_was_removed => "your Telegram account was removed", "votre compte Telegram a été retiré";
    protection_was_turned_on => "mailbox protection was turned on", "la protection de la boîte mail a été activée";
    protection_was_turned_off => "mailbox protection was turned off",
        "la protection de la boîte mail a été désactivée";
    factors_were_reset => "Security: whoever runs this server has removed your passkeys and phones, and turned mailbox protection off. Sign in by mail, and add them again. If you did not ask for this, tell them at once.",
        "Sécurité\u{a0}: la personne qui gère ce serveur a retiré vos clés d’accès et vos téléphones, et désactivé la protection de la boîte mail. Connectez-vous par e-mail, et ajoutez-les de nouveau. Si vous ne l’avez pas demandé, prévenez-la aussitôt.";
}
