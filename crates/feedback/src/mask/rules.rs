//! The patterns of masking. The drop-ins in `packages` carry the same ones, and their
//! engines backtrack. So none may read far ahead and then fail, other than from a word that ends
//! the run it reads.

use super::{Cue, Test};

/// In each pattern, the last group that takes part is the secret, if it passes the test.
pub(super) const RULES: &[(Cue, Test, &str)] = &[
    // A private key, to the end of a text that was cut before its last line.
    (
        Cue::PrivateKey,
        Test::Any,
        r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----([\s\S]*?)(?:-----END|$)",
    ),
    // Tokens that announce themselves, also straight after an escape such as `\n` or `%20`.
    (
        Cue::Shape,
        Test::NotWords,
        concat!(
            r"(?:\b|\\[nrt]|%[0-9A-F]{2}|\[[0-9;]{0,12}m)(",
            r"(?:askback_[a-z]{3,10}_|gh[pousr]_|github_pat_|xox[a-z][.-]|xapp-|AIza|GOCSPX-|",
            r"ya29\.|gl(?:pat|dt|rt|ptt|ft|imt|oas|cbt|soat|agent|ffct)-|do[opr]_v1_|lin_api_|",
            r"shp(?:at|ca|pa|ss)_|[rs]k_(?:live|test|prod)_|AGE-SECRET-KEY-|hv[bs]\.|SG\.|eyJ)",
            r"[\w=-]{10,}(?:\.[\w=-]+)*|",
            r"(?:whsec_|ops_eyJ|glc_|sntrys_|fm[12][ar]?_|ABSK|bedrock-api-key-)[\w+/=-]{10,}|",
            r"(?:hf_|npm_|api_org_|secret_)[A-Za-z0-9]{30,}|A(?:KI|SI|BI|CC)A[A-Z0-9]{16}\b|",
            r"(?:SK|key-|dapi)[0-9a-f]{32}\b|[0-9a-f]{32}-us\d\d?\b|pat\w{14}\.[0-9a-f]{64}|",
            r"\w{14}\.atlasv1\.[\w=-]{60,}|[\w.~]{3}\dQ~[\w.~-]{31,})",
        ),
    ),
    // Prefixes that an ordinary name may have too.
    (
        Cue::Shape,
        Test::Random,
        concat!(
            r"(?:\b|\\[nrt]|%[0-9A-F]{2}|\[[0-9;]{0,12}m)(",
            r"(?:sk[_-]|gsk_|xai-|pplx-|r8_|nvapi-|tvly-|lsv2_|pypi-|rubygems_|CLOJARS_|dckr_pat_|",
            r"AKCp|cmVmd|ntn_|figd_|ATATT|PMAK-|NR(?:AK|II)-|glsa_|sntryu_|dt0c01\.|GR1348941|",
            r"pul-|pnu_|sgp_|sbp_|sb_secret_|nfp_|fo1_|HRKU-|tskey-|LTAI|CCIPAT_|bkua_|rdme_|",
            r"pscale_[a-z]{2,5}_|dp\.(?:pt|st|sa|ct)\.|sq0(?:atp|csp)-|EAA[ACM]|EZ[AT]K|FLWSECK|",
            r"(?:duffel|shippo)_(?:live|test)_|xkeysib-|fio-u-|tfp_|p8e-|sha256~)",
            r"[\w=-]{16,}(?:\.[\w=-]+)*)",
        ),
    ),
    // A Telegram bot's token.
    (Cue::Shape, Test::Any, r"\d{6}:(AA[\w-]{30,})"),
    // "Bearer token is invalid" stays: a credential is long, or has a digit.
    (Cue::Phrase, Test::Any, r"(?i)\bbearer +([\w.~+/=-]{16,}|[\w.~+/=-]*\d[\w.~+/=-]*)"),
    // An `Authorization` header, with a usual scheme and then with any.
    (
        Cue::Syntax,
        Test::NotProse,
        r#"(?i)authorization\\?["']?[:=][ \t]*\\?["']?(?:basic|bearer|token) +([\w.~+/:-]+=*)"#,
    ),
    (
        Cue::Phrase,
        Test::NotWords,
        r#"(?i)authorization\\?["']?[:=][ \t]*\\?["']?[a-z][\w-]{0,30} +([\w.~+/:-]+=*)"#,
    ),
    (
        Cue::Syntax,
        Test::Any,
        r#"(?i)\b(?:set-)?cookie\\?["']?: *\\?["']?([\w.-]{1,64}=[^\r\n"']+)"#,
    ),
    // A password in a URL. It may hold an `@`, or a `/` if it begins as no port does.
    (
        Cue::Url,
        Test::NotPort,
        concat!(
            r#":(?://|\\/\\/)[^\s/:@?#\["']*:"#,
            r#"(?:([^\s/@"]+(?:@[^\s/@?#"',;&|\\<>()`]*)*)|([A-Za-z][^\s@?"]{0,128}))@"#,
        ),
    ),
    // A token in a user's place.
    (Cue::Url, Test::Random, r"://([\w-]{16,128}):?@"),
    // A webhook whose address is its secret.
    (
        Cue::Webhook,
        Test::Any,
        concat!(
            r"hooks\.slack\.com/[a-z]{1,12}/([\w/-]+)|discord(?:app)?\.com/api/webhooks/([\w/-]+)|",
            r"api\.telegram\.org/bot\d{1,16}:([\w-]+)",
        ),
    ),
    // A signed URL.
    (
        Cue::Syntax,
        Test::Any,
        concat!(
            r"(?i)(?:[?&;]|\\u0026|%26|%3F)(?:x-amz-|x-goog-)?(?:signature|sig)(?:=|%3D)",
            r#"([^\s&\\"'<>]+)"#,
        ),
    ),
    (Cue::Syntax, Test::NotWords, r#"(?i)(?:[?&]|\\u0026)(?:key|code)=([^\s&\\"'<>]{16,})"#),
    // A password in SQL, in XML, in Go's form of a database's address, and in a pipe.
    (
        Cue::Syntax,
        Test::Any,
        concat!(
            r"(?i)\b(?:identified (?:with \w{1,40} )?by|",
            r"(?:with|login|encrypted|(?:user|role) \w{1,64}) password) ",
            r#"['"\\]{1,5}([^\s'"\\][^\r\n'"\\]*)"#,
        ),
    ),
    (Cue::Syntax, Test::Any, r"(?i)<\w{0,30}(?:password|secret|token|apikey)>([^\s<]{1,512})</"),
    (Cue::Syntax, Test::Any, r"\w:([^\s:@]{1,128})@tcp\("),
    (
        Cue::Syntax,
        Test::Any,
        concat!(
            r#"\becho (?:-n )?["']?([^\s"'|]{1,512})["']? *\| *"#,
            r"(?:sudo -S\b|(?:docker|podman|helm) [^\r\n|;&]{0,200}--password-stdin)",
        ),
    ),
];

/// Programs that take a password after a flag which means something else to others.
pub(super) const PASSWORD_FLAGS: &[(&str, &str, &str)] = &[
    // What follows its own flags is another program's.
    ("sshpass", "(?: -[ev])*", "-p *"),
    (r"mysql[a-z]*|mariadb[a-z-]*|7z[az]?|(?:un)?rar", ARGUMENTS, r"-p"),
    (
        r"(?:docker|podman|az|oc|cf|helm registry) login|mongo[a-z]*|cqlsh",
        ARGUMENTS,
        r"(?:-p|--password) +",
    ),
    (r"redis-cli|valkey-cli", ARGUMENTS, r"(?:-a|--pass) +"),
    (r"sqlcmd|bcp|ipmitool|mosquitto_[ps]ub|(?:un)?zip", ARGUMENTS, r"-P *"),
    (r"ldap[a-z]+", ARGUMENTS, r"-w *"),
    (r"curl", ARGUMENTS, r#"(?:-[A-Za-z]{0,6}[uU]|--(?:proxy-)?user)[ =]*["']?[^\s:"']{0,64}:"#),
    (r"smbclient", ARGUMENTS, r#"-U *["']?[^\s%]{1,64}%"#),
];
const ARGUMENTS: &str = r#"(?:[ \t]+(?:[^\s|;&"'\\]|\\[\s\S]|"[^"]*"|'[^']*')+){0,20}?"#;
pub(super) const BEFORE_A_PROGRAM: &str = r"(?:^|[^\w/.-]|bin/)";
pub(super) const PASSWORD: &str =
    r#"(?:\\?"([^"\\\r\n]+)|'(?:\\'')?([^'\r\n]+)|([^\s"'`;|-][^\s"'`;|]*))"#;

patterns! {
    /// Any name, and what may join it to a value. An ARN and a URL's host are passed over.
    pub(super) NAME = concat!(
        r#"(?i)arn:[\w:/.-]+|\w{1,16}://[^\s/?#;,"']*|"#,
        r"((?:api|access|secret|private) key\b|[\w.-]+)",
        r#"(: &?\w{1,10} = |\\?["']?\]?[ \t]{0,8}(?:=>|[:?]{1,3}=|={1,3}|:|%3D)[ \t]{0,8}|"#,
        r#"["'], ?| {1,8}(?:is |was )?)?"#,
    );
    /// In quotes, or else bare, up to the next pair or the punctuation that closes it.
    pub(super) VALUE = concat!(
        r#"^(?:"([^\s",)](?:[^"\\\r\n]|\\[^\r\n])*)|\\"([^\s",)][^"\r\n]*?)(?:\\"|[\r\n"]|$)|"#,
        r#"['`](?:\\'')?([^\s'`,)][^'`\r\n]*)|([^\s"'`&]+?)"#,
        r#"(?:[,;:.)\]}]{0,4}(?:[\s"'`&]|\\[n"]|$)|[,;][A-Za-z][\w.-]{0,32}[=:]))"#,
    );
    /// A quick look, which spares most names the rest.
    pub(super) TELLING = r"(?i)pass|pw|secret|key|token|cred|auth|pat|salt|sig|session";
    /// A name that is about a secret, or has a key or token of a harmless kind. This and the next
    /// four read a name in snake case, between underscores.
    pub(super) ABOUT_A_SECRET = concat!(
        r"(?:pass|password|secret|token|key|credentials?|auth|session)_(?:[a-z0-9]+_)?",
        r"(?:name|ids?|arn|ref|alias|file|path|dir|url|uri|endpoint|host|type|length|size|count|",
        r"limit|ttl|expiry|expires|at|version|var|variable|header|field|policy|prompt|stdin|",
        r"command|format|method|mode|usage|budget|audience|algorithm|fingerprint|bucket|table|",
        r"service|provider|namespace|project|region|reset|change)_$|",
        r"^___(?:reset|rotate|revoke|delete|remove|generate|prompt|print)_|",
        r"^_+(?:no|ask|with|use|skip|show|require|has|is|primary_key)_|",
        r"_(?:max|min|page|next|continuation|pub|public|publishable|idempotency|foreign|sort|",
        r"partition|cache|object|s3|row|host|eos|bos|pad)_(?:token|key)_",
    );
    pub(super) PASSWORD_NAME =
        r"(?:password|passwd|passphrase|_(?:ssh|store|key|require|db)?pass|_pwd?)\d*_";
    pub(super) KEY_NAME =
        r"(?:secret|(?:api|access|private|account|signing|encryption|master|license)_?key)\d*_";
    pub(super) TOKEN_NAME = r"(?:token|credentials?)\d*_(?:[a-z0-9]+_)?$";
    pub(super) VAGUE_NAME =
        r"_(?:key|token|auth|authorization|creds|pat|salt|signature|session|sessionid)\d*_";
    /// What stands for a secret, or is plainly none: a constant, a variable, a blank to fill in, a
    /// path.
    pub(super) STAND_IN = concat!(
        r"^(?:[Tt]rue|TRUE|[Ff]alse|FALSE|[Yy]es|YES|[Nn]o|NO|null|NULL|[Nn]one|nil|undefined|",
        r"\d{1,3}|\$[a-z_]+|[a-z_]+=|%\w+%?|\{\w+\}|<[^<>]+>|(?:YOUR|[Yy]our)[_-][A-Za-z_-]+|",
        r"[!-/:-@\[-`{-~]+)$|",
        r"^(?:\$[{(]|\$[A-Z_]{2,}\b|\{\{|\[masked|\[?REDACTED|arn:|",
        r"[a-z]{2,10}://|@?(?:~|\.\.?)/|@?/[a-z._-]+(?:/|$)|[A-Z]:\\)|",
        r"^[\w.-]{0,20}(?:x{8}|X{8}|\*{4})",
    );
    /// A call, an index, a type, a member, a constant, a blank or a nested structure, where a bare
    /// value would begin.
    pub(super) CODE = concat!(
        r"^(?:[\[{(:]|<[\w -]{1,40}>|[*!]?[A-Za-z_](?:[\w.]|::|->)*!?[(\[<](?:\{?(?:[\r\n]|$)|",
        r"[^\r\n]*[)\]>](?:\W|$))|",
        r"(?:self|this|process|os|env|config|settings|args|options|req|var)\.[A-Za-z_]|",
        r"[A-Z]+(?:_[A-Z]+)+(?:[\s,;.)]|$)|!(?:Ref|Sub|If|GetAtt)\b|",
        r"[A-Za-z_.]*(?:[Pp]assword|[Ss]ecret|[Tt]oken|[Kk]ey)[a-z_]*[,;)]|",
        r"[a-z_]+\.[A-Za-z_.]*(?:[Pp]assword|[Ss]ecret|[Tt]oken|[Kk]ey)\b)",
    );
    /// Words and small numbers, joined in any usual way, or text in another alphabet.
    pub(super) WORDS = concat!(
        r"^(?:(?:[A-Z]{1,15}|[A-Z]?[a-z]{1,15}(?:[A-Z][a-z]{1,15})*|\d{1,4})(?:[_.-]|",
        r"[=!?:]?$))+$|",
        r"^\D*[^ -~]\D*$",
    );
    /// What an error, a sentence or a declaration puts where a password could be.
    pub(super) PROSE = concat!(
        r"(?i)^(?:[a-z]{4,}(?:ed|ing)|invalid|incorrect|wrong|bad|empty|blank|unset|unknown|error|",
        r"mismatch|optional|ok|not|must|should|can|cannot|could|does|is|was|has|too|please|",
        r"try|",
        r"the|an?|this|that|it|and|or|to|for|in|at|as|with|but|field|value|flag|option|",
        r"argument|header|token|auth|authentication|access|permission|password|",
        r"[a-z_]*_(?:password|secret|token|key)|str|string|text|bool|boolean|await|new)!?$",
    );
    /// Where the kind of character changes, as it seldom does in a name.
    pub(super) SEAM = r"[a-z][A-Z0-9]|[A-Z][0-9]|[0-9][A-Za-z]|[A-Z]{2}[a-z]";
    /// Too long for a word with a number on its end, a UUID, or one run with numbers all through.
    pub(super) LONG_RUN = concat!(
        r"\d[A-Za-z0-9]{19}|[A-Za-z0-9]{15}\d[A-Za-z0-9]{4}|[A-Za-z0-9]{32}|",
        r"[0-9a-f]{8}-[0-9a-f]{4}-|",
        r"^[A-Za-z]*\d+[A-Za-z]+\d[A-Za-z0-9]*$",
    );
    /// What follows a host's colon, or an image's, and is no password.
    pub(super) PORT = r"^(?:\d+[/?#\\,;&|)']|\\|latest$)";
}
