//! How often the search makes each of its choices between two ways: one time in so many.
//!
//! A choice among more ways is a table of weights in the function that makes it, and an even one is `Random::bool`.

// The search

/// Another input goes before those that feedback called for.
pub const NOT_URGENT: u32 = 3;
/// Before any call was made, a fresh input goes before a variation of one that nearly was built.
pub const FRESH_WHILE_UNBUILT: u32 = 3;
/// The input to vary is among the first of the corpus, not the latest.
pub const EARLY_PARENT: u32 = 3;
/// After a search, the input to vary is not one that a planted fault infected.
pub const UNFAVOURED_PARENT: u32 = 3;
/// After a search, an input is fresh.
pub const FRESH_AFTER_SEARCH: u32 = 4;
/// A batch of a walk through a format also probes a text that did something new.
pub const INTERRUPTED_WALK: u32 = 2;
/// A walk starts from the empty text.
pub const WALK_FROM_NOTHING: u32 = 2;
/// It ends after any one token.
pub const ABANDONED_WALK: u32 = 20;

// Fresh scenarios

/// One value is made equal to another, or nearly.
pub const FRESH_RELATED: u32 = 6;
/// The call takes the arguments of one that built its receiver.
pub const FRESH_ECHO: u32 = 6;
/// A `long` for code that reads the clock is a time near the present.
pub const TIME_NEAR_NOW: u32 = 6;
/// An argument is null, unless the input is tame.
pub const NULL_ARGUMENT: u32 = 10;
/// So is a part of an argument.
pub const NULL_PART: u32 = 20;
/// An object is one that an earlier input built.
pub const POOLED_OBJECT: u32 = 4;

// Variations

/// One value is made to depend on another.
pub const RELATED: u32 = 8;
/// That is done by giving the call the arguments of one that built its receiver.
pub const ECHO: u32 = 3;
/// One sign takes the place of another in all texts.
pub const SWAPPED_SIGN: u32 = 24;
/// A hint takes the place of any literal of its type.
pub const DEEP_HINT: u32 = 6;
/// A part of a document is replaced by another one of the same rule in it.
pub const TWIN_PART: u32 = 4;
/// A double is varied by making one stub anew.
pub const NEW_STUB: u32 = 3;

// Literals

/// A number or character is one that the input has already.
pub const REUSED_LITERAL: u32 = 4;
/// After one of the code's constants, a number is not the next of them.
pub const END_OF_CONSTANTS: u32 = 3;
/// A number that relates to a text is one of its characters, not its length.
pub const UNIT_AS_NUMBER: u32 = 5;
/// A floating-point number is negated, unless the input is tame.
pub const NEGATED: u32 = 4;
/// A text is one from the tests, the comments or another witness.
pub const EXAMPLE_TEXT: u32 = 6;
/// A pattern of the code is taken as it is, not as a text that matches it.
pub const PATTERN_ITSELF: u32 = 3;
/// A sign is any character, not one that the code looks for.
pub const ANY_SIGN: u32 = 4;
/// A numeral in a text is made as any number is, not taken from a list.
pub const ANY_NUMERAL: u32 = 4;
/// An array of numbers is sorted.
pub const SORTED: u32 = 5;

// Entities and beans

/// A map or JSON object lacks a key that the code names.
pub const KEY_LEFT_OUT: u32 = 3;
/// A property's value is not the kind that its name suggests.
pub const UNFITTING_VALUE: u32 = 4;
/// An object gets its state from any steps, not from its setters in turn.
pub const NO_SETTERS: u32 = 4;
/// One of those setters is not called.
pub const SETTER_LEFT_OUT: u32 = 8;
/// An injected setting is not the one that the project's files give.
pub const UNCONFIGURED: u32 = 3;
/// A declared class's property has a type that the code names.
pub const NAMED_PROPERTY_TYPE: u32 = 3;
/// It has none of the annotations that the code names.
pub const UNANNOTATED: u32 = 3;

// Doubles

/// A double answers as a mock in the tests does.
pub const TESTS_ANSWER: u32 = 3;
/// An answer is not of the class that the code casts it to.
pub const UNCAST_ANSWER: u32 = 5;
/// What is looked up is missing.
pub const NULL_ANSWER: u32 = 5;
/// A stub throws what the code catches.
pub const CAUGHT_FAILURE: u32 = 5;

// Follow-ups

/// One more step comes before the first getter of a chain.
pub const STEP_ON_ROOT: u32 = 5;
/// One more comes before a later getter.
pub const STEP_IN_CHAIN: u32 = 2;
/// A chain ends although it holds an object.
pub const END_OF_CHAIN: u32 = 4;

// The world

/// A variation drops its settings.
pub const USUAL_WORLD: u32 = 3;
/// An input gets a setting that the code reads.
pub const NEW_SETTING: u32 = 8;
/// A span of time is one unit, not as many as a constant of the code.
pub const SINGLE_UNIT: u32 = 4;
/// A file is not valid UTF-8.
pub const LATIN1_FILE: u32 = 12;
