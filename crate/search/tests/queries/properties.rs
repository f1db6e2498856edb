//! What holds for any input.

use proptest::prelude::*;

use crate::project::*;

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_query_gets_lines_that_exist_or_an_explanation(query in jumble()) {
        match shop().search(&request(&query), None) {
            Err(error) => prop_assert!(error.to_string().ends_with('.'), "{error}"),
            Ok(response) => for hit in response.hits {
                let lines = shop().file(&hit.symbol.path).unwrap().text.lines().count() as u32;
                prop_assert!(hit.matches.iter().all(|line| (1..=lines).contains(&line.line)));
            },
        }
    }
}
