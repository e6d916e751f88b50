package dev.ringfort.cql.api;

/** Takes the warnings that go to the client with one request's answer. It is called on that request's loop only. */
@FunctionalInterface
public interface Warnings {
    Warnings IGNORED = _ -> {};

    void warn(String warning);
}
