package dev.ringfort.core.schema;

public record Table(TableId id, String keyspace, String name) {}
