package dev.ringfort.cql.api;

import dev.ringfort.core.type.Type;

/** A column of a result, or a bind marker. */
public record ColumnSpec(String keyspace, String table, String name, Type type) {}
