//! Tells whether a question must be translated before it is searched for.
//!
//! Statistical detectors need more text than a question has once its code is taken out. Scripts and
//! function words are enough to tell English from the rest.

use dowse_index::terms::is_unspaced;
use dowse_types::words;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct QuestionReading {
    pub is_english: bool,
    /// Its mentions and names from the code, which a translation must not lose.
    pub names: Vec<String>,
}

/// None of these is common in the languages below.
const ENGLISH: &str = "about all and any are be between by can could describe does explain find \
    for from happens has have how if into is it its list not of or should show tell that the their \
    them there these they this to what when where which who why with work works would you";

/// Portuguese, Spanish, French, Italian, German, Dutch, Scandinavian, Polish, Czech, Turkish and
/// Indonesian. None is an English word or a usual name in code, and accents count by themselves.
const FOREIGN: &str = "como onde qual quais quem quando que porque uma um esse essa este esta isso \
    da dos das de pelo pela para faz funciona explique mostre chama donde cual quien hace el los \
    las del una un se le les des est sont dans quoi quel quelle qui pourquoi fonctionne cosa dove \
    il della che viene funziona wie wo wer warum welche wird werden der ist und macht ein eine \
    funktioniert hoe waar wat het een wordt werkt hur hvor hvordan hvad hva jak gdzie czy jest kde \
    nerede nedir bagaimana apa yang mana";

/// English has a function word among this many.
const WORDS_OF_A_SENTENCE: usize = 6;

pub fn read_question(question: &str) -> QuestionReading {
    let (mut names, mut prose) = (Vec::new(), Vec::new());
    let outside_blocks = question.split("```").step_by(2);
    for (at, text) in outside_blocks.flat_map(|text| text.split('`').enumerate()) {
        for token in tokens(text) {
            if at % 2 == 1 || is_name(token) {
                names.push(token.to_owned());
            } else {
                prose.extend(words::identifiers(token).map(str::to_lowercase));
            }
        }
    }
    prose.retain(|word| word.contains(char::is_alphabetic));

    let is_in = |list: &str, word: &str| list.split_whitespace().any(|listed| listed == word);
    let english = prose.iter().filter(|word| is_in(ENGLISH, word)).count();
    let foreign = prose.iter().filter(|word| !word.is_ascii() || is_in(FOREIGN, word)).count();
    let is_pasted_code = question.contains('\n') || !names.is_empty();
    let is_unknown = english == 0 && prose.len() >= WORDS_OF_A_SENTENCE && !is_pasted_code;
    QuestionReading { is_english: foreign <= english && !is_unknown, names }
}

/// Cuts at spaces, and where a script without them meets another.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|c: char| c.is_whitespace() || ",;?!¿¡，。？！、\"()".contains(c));
    let pieces = runs.flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let script = is_unspaced(rest.chars().next()?);
            let token;
            (token, rest) =
                rest.split_at(rest.find(|c| is_unspaced(c) != script).unwrap_or(rest.len()));
            Some(token)
        })
    });
    pieces.map(|token| token.trim_end_matches(['.', ':']))
}

fn is_name(token: &str) -> bool {
    token.contains(['@', '_', '.', '/', ':'])
        || words::identifiers(token).any(|word| words::words(word).nth(1).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn english_needs_no_translation() {
        for question in [
            "How are failed messages retried?",
            "and who calls it?",
            "retry logic",
            "Outbox.send",
            "Where is the café menu parsed?",
            "What does `de` do in os.path?",
            "Why does this fail?\n```\nerro: não foi possível abrir o arquivo de configuração\n```",
            "",
        ] {
            assert!(read_question(question).is_english, "{question}");
        }
    }

    #[test]
    fn other_languages_do() {
        for question in [
            "Como as mensagens que falham são reenviadas?",
            "Onde fica o login?",
            "e quem chama isso?",
            "¿Dónde se valida el token?",
            "Comment fonctionne le cache ?",
            "Wo wird die Konfiguration geladen?",
            "Waar is de parser?",
            "Где проверяется пароль?",
            "重试逻辑在哪里？",
            "sendAll在哪里被调用",
            "Ujumbe ulioshindwa hutumwa tena vipi hapa",
        ] {
            assert!(!read_question(question).is_english, "{question}");
        }
    }

    #[test]
    fn keeps_mentions_and_names() {
        let reading = read_question("Quem chama send_all() e `flush` em @src/outbox.py?");
        assert_eq!(reading.names, ["send_all", "flush", "@src/outbox.py"]);
        assert_eq!(read_question("sendAll在哪里被调用").names, ["sendAll"]);
    }
}
