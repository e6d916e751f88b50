package dev.ringfort.cql.syntax;

import dev.ringfort.cql.grammar.CqlParser;

/** Reads DESCRIBE. */
final class DescribeReader {
    private DescribeReader() {}

    static Describe read(CqlParser.DescribeContext describe) {
        return new Describe(subject(describe.described()), describe.INTERNALS() != null);
    }

    private static Describe.Subject subject(CqlParser.DescribedContext subject) {
        return switch (subject) {
            case CqlParser.DescribedSchemaContext schema -> new Describe.TheSchema(schema.FULL() != null);
            case CqlParser.DescribedNamesContext names -> new Describe.Listing(kind(names));
            case CqlParser.DescribedKeyspaceContext keyspace ->
                new Describe.OneKeyspace(
                        keyspace.name() == null ? null : Names.of(keyspace.name()), keyspace.ONLY() != null);
            case CqlParser.DescribedElementContext element -> element(element);
            case CqlParser.DescribedAnythingContext any -> new Describe.BareName(Names.table(any.tableName()));
            default -> new Describe.TheCluster();
        };
    }

    private static Describe.Kind kind(CqlParser.DescribedNamesContext names) {
        return switch (names.kind.getType()) {
            case CqlParser.KEYSPACES -> Describe.Kind.KEYSPACE;
            case CqlParser.TABLES -> Describe.Kind.TABLE;
            case CqlParser.TYPES -> Describe.Kind.TYPE;
            case CqlParser.FUNCTIONS -> Describe.Kind.FUNCTION;
            default -> Describe.Kind.AGGREGATE;
        };
    }

    private static Describe.Subject element(CqlParser.DescribedElementContext element) {
        Statement.TableName name = Names.table(element.tableName());
        return switch (element.kind.getType()) {
            case CqlParser.TABLE -> new Describe.OneTable(name);
            case CqlParser.TYPE -> new Describe.OneType(name);
            case CqlParser.INDEX -> new Describe.OneIndex(name);
            case CqlParser.VIEW -> new Describe.OneView(name);
            default ->
                throw Unsupported.feature("user-defined functions and aggregates, so there is no " + name.table());
        };
    }
}
