package dev.ringfort.cql.api;

/** Is told what one request turns out to be, once it has been compiled. It is called on that request's loop only. */
@FunctionalInterface
public interface Onlooker {
    Onlooker NOBODY = (_, _) -> {};

    /** The text is as the client wrote it, so it may hold a password. Of a BATCH message it is the first statement. */
    void recognize(Operation operation, String cql);
}
