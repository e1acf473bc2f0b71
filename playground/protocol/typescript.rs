//! Prints the protocol's types as TypeScript.

use daedal_protocol::{Message, Request};
use std::collections::BTreeMap;
use ts_rs::{Config, TS, TypeVisitor};

/// The declaration of each type that has been met, by its name.
#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + ?Sized + 'static>(&mut self) {
        let config = Config::default();
        let is_declared = T::output_path().is_some();
        if is_declared && !self.0.contains_key(&T::ident(&config)) {
            let docs = T::docs().unwrap_or_default();
            let declaration = format!("{docs}export {}", T::decl(&config));
            self.0.insert(T::ident(&config), declaration);
            T::visit_dependencies(self);
        }
    }
}

fn main() {
    let mut declarations = Declarations::default();
    declarations.visit::<Request>();
    declarations.visit::<Message>();
    println!("// Made from the Rust types in protocol/ by the build. Do not edit it.");
    for declaration in declarations.0.values() {
        println!("\n{declaration}");
    }
}
