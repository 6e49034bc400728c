//! The value types of frameworks that have hundreds of factories and operators, of which a test uses a few.

use super::jdk;
use crate::api::{Api, Callable};

/// Written as the JDK's makers are.
const MAKERS: &str = "
    reactor.core.publisher.Mono.just(Object)
    reactor.core.publisher.Mono.just(Object)
    reactor.core.publisher.Mono.empty()
    reactor.core.publisher.Mono.error(Throwable)
    reactor.core.publisher.Flux.just(Object[])
    reactor.core.publisher.Flux.just(Object[])
    reactor.core.publisher.Flux.error(Throwable)
    org.springframework.data.domain.PageImpl.<init>(List)
    org.springframework.data.domain.PageImpl.<init>(List,Pageable,long)
    org.springframework.data.domain.PageRequest.of(int,int)
    org.springframework.data.domain.PageRequest.of(int,int,Sort)
    org.springframework.data.domain.Sort.by(String[])
";

/// None for the other types of dependencies, which are built by whatever they offer.
pub fn makers(api: &Api, wanted: &str) -> Vec<Callable> {
    let package = wanted.rsplit_once('.').map_or(wanted, |(package, _)| package);
    let near = MAKERS.split_whitespace().filter(|entry| entry.starts_with(package));
    near.filter_map(|entry| jdk::find(api, entry)).filter(|it| api.is_subclass(&it.class, wanted)).collect()
}

/// A stream is only read to its end. Its other methods wait, or show how it was put together.
pub fn is_stream(api: &Api, class: &str) -> bool {
    api.is_subclass(class, "java.util.stream.BaseStream")
        || (class.starts_with("reactor.") && api.is_subclass(class, "org.reactivestreams.Publisher"))
}
