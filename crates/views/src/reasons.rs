//! Why a message failed, in French. A reason is stored in English, as agents and logs get it, and
//! may end in a provider's own words, which stay as they are.

use askback_core::people::Language;

use crate::Wording;

const PHRASES: &[(&str, &str)] = &[
    ("the question expired before it could be sent", "la question a expiré avant l’envoi"),
    ("the notice could not be sent in time", "l’avis n’a pas pu être envoyé à temps"),
    ("the person may no longer use this server", "vous n’avez plus accès à ce serveur"),
    ("the server could not reach its storage", "le serveur n’a pas pu joindre son stockage"),
    ("sending took too long", "l’envoi a pris trop de temps"),
    ("this server has no Telegram bot", "ce serveur n’a pas de bot Telegram"),
    ("no Telegram account is paired", "aucun compte Telegram n’est associé"),
    ("Slack is off on this server", "Slack est désactivé sur ce serveur"),
    (
        "no full member of the Slack workspace has this address",
        "aucun membre de l’espace Slack n’a cette adresse",
    ),
    ("SMS is off on this server", "les SMS sont désactivés sur ce serveur"),
    ("no phone can be reached", "aucun téléphone n’est joignable"),
    ("no phone is verified", "aucun téléphone n’est vérifié"),
    ("the limit of ", "la limite de "),
    (" texts a day is reached", " SMS par jour est atteinte"),
    ("the mail bounced", "l’e-mail a été refusé"),
    ("the mail was reported as spam", "l’e-mail a été signalé comme indésirable"),
    ("SES dropped the mail", "SES n’a pas transmis l’e-mail"),
    ("which it took for a virus", "qu’il a pris pour un virus"),
    ("because its sender fails DMARC", "car son expéditeur échoue au contrôle DMARC"),
    ("because the mailbox is full", "car la boîte est pleine"),
    ("because the address does not exist", "car l’adresse n’existe pas"),
    ("because the address is on a suppression list", "car l’adresse est sur une liste de blocage"),
    ("Email address is not verified", "L’adresse e-mail n’est pas vérifiée"),
    ("Forbidden: bot was blocked by the user", "vous avez bloqué le bot"),
    ("the address is not a public https one", "l’adresse n’est pas une adresse https publique"),
    ("the server did not answer within", "le serveur n’a pas répondu en"),
    ("the server ", "le serveur "),
    (" could not be reached", " est injoignable"),
    (" answered an error", " a renvoyé une erreur"),
    (" answered ", " a répondu "),
];

impl Wording {
    pub fn reason(&self, english: &str) -> String {
        let phrases = if self.0 == Language::French { PHRASES } else { &[] };
        phrases.iter().fold(english.into(), |text: String, (from, to)| text.replace(from, to))
    }
}
