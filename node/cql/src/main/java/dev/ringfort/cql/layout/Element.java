package dev.ringfort.cql.layout;

import dev.ringfort.core.bytes.Bytes;

/**
 * A live element of a collection, or field of a user type, that is not frozen.
 *
 * @param key a set's element or a map's key; otherwise the path of the cell
 * @param value empty in a set
 * @param deadline the second since 1970 at which it expires, or zero if it never does
 */
public record Element(Bytes key, Bytes value, long timestamp, long deadline) {}
