//! One `Engine` as a WebAssembly module. `src/instance.js` is the other side.
//!
//! Only text and numbers cross over, so this needs no generated bindings, and the build needs no tool but Cargo.
//! To pass text in, the caller asks for `input` of its length, fills that, and calls the function that reads it.

use std::cell::RefCell;
use std::time::Duration;

use tictac::engine::{Engine, Sink};
use tictac::game::RuleSet;
use tictac::protocol::Reply;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// In milliseconds.
    safe fn now() -> f64;
    safe fn print(text: *const u8, length: usize);
}

struct Host;

impl Sink for Host {
    fn reply(&mut self, reply: Reply) {
        tell(&reply.to_string());
    }
}

fn tell(text: &str) {
    print(text.as_ptr(), text.len());
}

fn clock() -> Duration {
    Duration::try_from_secs_f64(now() / 1000.0).unwrap_or_default()
}

thread_local! {
    static ENGINE: RefCell<Option<Engine<Host>>> = const { RefCell::new(None) };
    static INPUT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Unless `start` has been called, it is the engine that searches.
fn with_engine<T>(act: impl FnOnce(&mut Engine<Host>) -> T) -> T {
    ENGINE.with_borrow_mut(|engine| act(engine.get_or_insert_with(|| Engine::new(clock, Host))))
}

fn input_text() -> String {
    String::from_utf8_lossy(&INPUT.take()).into_owned()
}

#[unsafe(no_mangle)]
extern "C" fn input(length: usize) -> *mut u8 {
    INPUT.set(vec![0; length]);
    INPUT.with_borrow_mut(|input| input.as_mut_ptr())
}

/// Makes the engine that holds the game, with the rule set that the input names if it names one. On failure, it prints
/// the cause.
#[unsafe(no_mangle)]
extern "C" fn start() -> bool {
    let name = input_text();
    let rule_set = if name.is_empty() { Ok(RuleSet::default()) } else { name.parse() };
    rule_set
        .map(|rule_set| ENGINE.set(Some(Engine::handing_over(rule_set, clock, Host))))
        .inspect_err(|why| tell(&why.to_string()))
        .is_ok()
}

#[unsafe(no_mangle)]
extern "C" fn feed() {
    with_engine(|engine| engine.feed_text(&input_text(), false));
}

#[unsafe(no_mangle)]
extern "C" fn close() {
    with_engine(|engine| engine.feed_text(&input_text(), true));
}

#[unsafe(no_mangle)]
extern "C" fn is_done() -> bool {
    with_engine(|engine| engine.is_done())
}

#[unsafe(no_mangle)]
extern "C" fn is_full() -> bool {
    with_engine(|engine| engine.is_full())
}

#[unsafe(no_mangle)]
extern "C" fn is_handed_over() -> bool {
    with_engine(|engine| engine.is_handed_over())
}

/// Prints the ticket, if a search is waiting.
#[unsafe(no_mangle)]
extern "C" fn hand_over() {
    with_engine(Engine::hand_over).inspect(|ticket| tell(ticket));
}

#[unsafe(no_mangle)]
extern "C" fn take_over() -> bool {
    with_engine(|engine| engine.take_over(&input_text()).is_ok())
}

#[unsafe(no_mangle)]
extern "C" fn relay() {
    with_engine(|engine| engine.relay(Reply::parse(&input_text())));
}

#[unsafe(no_mangle)]
extern "C" fn wants_stop() -> bool {
    with_engine(|engine| engine.wants_stop())
}

#[unsafe(no_mangle)]
extern "C" fn take_back() {
    with_engine(Engine::take_back);
}

/// Prints the answer to a request of `tictac::exchange`, or why there is none.
#[unsafe(no_mangle)]
extern "C" fn exchange() -> bool {
    tictac::exchange::answer(&input_text()).map(|text| tell(&text)).map_err(|why| tell(&why)).is_ok()
}
