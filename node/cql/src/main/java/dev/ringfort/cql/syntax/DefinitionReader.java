package dev.ringfort.cql.syntax;

import dev.ringfort.cql.grammar.CqlParser;
import dev.ringfort.cql.syntax.Definition.ColumnDefinition;
import dev.ringfort.cql.syntax.Definition.PrimaryKey;
import dev.ringfort.cql.syntax.Statement.Ordering;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads the statements that change the schema. */
final class DefinitionReader {
    private DefinitionReader() {}

    static Definition read(CqlParser.StatementContext statement) {
        return switch (statement.getChild(0)) {
            case CqlParser.CreateKeyspaceContext create ->
                new Definition.CreateKeyspace(
                        Names.of(create.name()), create.IF() != null, properties(create.property()));
            case CqlParser.DropKeyspaceContext drop ->
                new Definition.DropKeyspace(Names.of(drop.name()), drop.IF() != null);
            case CqlParser.DropTableContext drop ->
                new Definition.DropTable(Names.table(drop.tableName()), drop.IF() != null);
            default -> createTable(statement.createTable());
        };
    }

    private static Definition.CreateTable createTable(CqlParser.CreateTableContext create) {
        List<ColumnDefinition> columns = new ArrayList<>();
        List<PrimaryKey> keys = new ArrayList<>();
        for (CqlParser.TableElementContext element : create.tableElement()) {
            CqlParser.ColumnDefinitionContext column = element.columnDefinition();
            if (column == null) {
                keys.add(primaryKey(element.primaryKey()));
                continue;
            }
            if (column.MASKED() != null) {
                throw Unsupported.feature("data masking (MASKED WITH)");
            }
            String name = Names.of(column.name());
            columns.add(new ColumnDefinition(name, Names.type(column.type()), column.STATIC() != null));
            if (column.PRIMARY() != null) {
                keys.add(new PrimaryKey(List.of(name), List.of()));
            }
        }
        List<Ordering> order = new ArrayList<>();
        List<CqlParser.PropertyContext> properties = new ArrayList<>();
        for (CqlParser.TableOptionContext option : create.tableOption()) {
            if (option.COMPACT() != null) {
                throw Unsupported.feature("COMPACT STORAGE");
            }
            if (option.property() != null) {
                properties.add(option.property());
            }
            option.clusteringOrder()
                    .forEach(column -> order.add(new Ordering(Names.of(column.name()), column.DESC() != null)));
        }
        return new Definition.CreateTable(
                Names.table(create.tableName()), create.IF() != null, columns, keys, order, properties(properties));
    }

    private static PrimaryKey primaryKey(CqlParser.PrimaryKeyContext key) {
        return new PrimaryKey(
                key.single != null ? List.of(Names.of(key.single)) : Names.of(key.composite),
                key.clustering == null ? List.of() : Names.of(key.clustering));
    }

    private static Definition.Properties properties(List<CqlParser.PropertyContext> properties) {
        SortedMap<String, String> values = new TreeMap<>();
        SortedMap<String, SortedMap<String, String>> maps = new TreeMap<>();
        for (CqlParser.PropertyContext property : properties) {
            String name = Names.of(property.key);
            if (values.containsKey(name) || maps.containsKey(name)) {
                throw SyntaxErrors.at(property.getStart(), "the option " + name + " is given twice.");
            }
            if (property.constant() != null) {
                values.put(name, TermReader.constant(property.constant()).text());
            } else if (property.word != null) {
                values.put(name, Names.of(property.word));
            } else {
                maps.put(name, map(property.entry()));
            }
        }
        return new Definition.Properties(values, maps);
    }

    private static SortedMap<String, String> map(List<CqlParser.EntryContext> entries) {
        SortedMap<String, String> map = new TreeMap<>();
        for (CqlParser.EntryContext entry : entries) {
            String key = TermReader.constant(entry.constant(0)).text();
            if (map.put(key, TermReader.constant(entry.constant(1)).text()) != null) {
                throw SyntaxErrors.at(entry.getStart(), "the key '" + key + "' is given twice.");
            }
        }
        return map;
    }
}
