package dev.ringfort.cql.syntax;

import dev.ringfort.core.schema.Index;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.grammar.CqlParser;
import dev.ringfort.cql.syntax.Definition.ColumnDefinition;
import dev.ringfort.cql.syntax.Definition.PrimaryKey;
import dev.ringfort.cql.syntax.Statement.Ordering;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the statements that change the schema. */
final class DefinitionReader {
    private static final String MASKING = "data masking (MASKED)";
    private static final String COMPACT_STORAGE = "COMPACT STORAGE";

    /** Names that Cassandra keeps for types of its own. */
    private static final Set<String> RESERVED_TYPE_NAMES =
            Set.of("bitstring", "byte", "complex", "enum", "interval", "macaddr", "varchar");

    private DefinitionReader() {}

    static Definition read(CqlParser.DefinitionContext definition) {
        return switch (definition.getChild(0)) {
            case CqlParser.CreateKeyspaceContext create ->
                new Definition.CreateKeyspace(
                        Names.of(create.name()),
                        create.IF() != null,
                        PropertyReader.read(create.properties().property()));
            case CqlParser.AlterKeyspaceContext alter ->
                new Definition.AlterKeyspace(
                        Names.of(alter.name()),
                        alter.IF() != null,
                        PropertyReader.read(alter.properties().property()));
            case CqlParser.DropKeyspaceContext drop ->
                new Definition.DropKeyspace(Names.of(drop.name()), drop.IF() != null);
            case CqlParser.AlterTableContext alter ->
                new Definition.AlterTable(
                        Names.table(alter.tableName()), alter.IF() != null, tableChange(alter.tableChange()));
            case CqlParser.DropTableContext drop ->
                new Definition.DropTable(Names.table(drop.tableName()), drop.IF() != null);
            case CqlParser.TruncateContext truncate -> new Definition.Truncate(Names.table(truncate.tableName()));
            case CqlParser.CreateTypeContext create -> createType(create);
            case CqlParser.AlterTypeContext alter ->
                new Definition.AlterType(Names.table(alter.tableName()), alter.IF() != null, typeChange(alter));
            case CqlParser.DropTypeContext drop ->
                new Definition.DropType(Names.table(drop.tableName()), drop.IF() != null);
            case CqlParser.CreateIndexContext create -> createIndex(create);
            case CqlParser.DropIndexContext drop ->
                new Definition.DropIndex(Names.table(drop.tableName()), drop.IF() != null);
            case CqlParser.CreateViewContext create -> ViewReader.create(create);
            case CqlParser.AlterViewContext alter ->
                new Definition.AlterView(
                        Names.table(alter.tableName()),
                        alter.IF() != null,
                        PropertyReader.read(alter.properties().property()));
            case CqlParser.DropViewContext drop ->
                new Definition.DropView(Names.table(drop.tableName()), drop.IF() != null);
            default -> createTable(definition.createTable());
        };
    }

    private static Definition.CreateTable createTable(CqlParser.CreateTableContext create) {
        List<ColumnDefinition> columns = new ArrayList<>();
        List<PrimaryKey> keys = new ArrayList<>();
        for (CqlParser.TableElementContext element : create.tableElement()) {
            if (element.primaryKey() != null) {
                keys.add(primaryKey(element.primaryKey()));
                continue;
            }
            ColumnDefinition column = column(element.columnDefinition());
            columns.add(column);
            if (element.PRIMARY() != null) {
                keys.add(new PrimaryKey(List.of(column.name()), List.of()));
            }
        }
        return new Definition.CreateTable(
                Names.table(create.tableName()),
                create.IF() != null,
                columns,
                keys,
                clusteringOrder(create.tableOption()),
                properties(create.tableOption()));
    }

    static List<Ordering> clusteringOrder(List<CqlParser.TableOptionContext> options) {
        return options.stream()
                .flatMap(option -> option.clusteringOrder().stream())
                .map(column -> new Ordering(Names.of(column.name()), column.DESC() != null))
                .toList();
    }

    static Definition.Properties properties(List<CqlParser.TableOptionContext> options) {
        options.forEach(option -> Unsupported.ifPresent(option.COMPACT(), COMPACT_STORAGE));
        return PropertyReader.read(options.stream()
                .flatMap(option -> Stream.ofNullable(option.property()))
                .toList());
    }

    private static Definition.CreateIndex createIndex(CqlParser.CreateIndexContext create) {
        return new Definition.CreateIndex(
                create.name() == null ? null : Names.of(create.name()),
                create.CUSTOM() != null,
                create.IF() != null,
                Names.table(create.tableName()),
                create.indexTarget().stream()
                        .map(target -> new Definition.IndexTarget(
                                Names.of(target.name()),
                                target.aspect == null
                                        ? null
                                        : Index.Aspect.valueOf(
                                                target.aspect.getText().toUpperCase(Locale.ROOT))))
                        .toList(),
                create.STRING() == null
                        ? null
                        : TermReader.unquote(create.STRING().getText()),
                PropertyReader.read(
                        create.properties() == null
                                ? List.of()
                                : create.properties().property()));
    }

    private static ColumnDefinition column(CqlParser.ColumnDefinitionContext column) {
        Unsupported.ifPresent(column.MASKED(), MASKING);
        return new ColumnDefinition(Names.of(column.name()), Names.typeName(column.type()), column.STATIC() != null);
    }

    static PrimaryKey primaryKey(CqlParser.PrimaryKeyContext key) {
        return new PrimaryKey(
                key.single != null ? List.of(Names.of(key.single)) : Names.of(key.composite),
                key.clustering == null ? List.of() : Names.of(key.clustering));
    }

    private static Definition.TableChange tableChange(CqlParser.TableChangeContext change) {
        return switch (change) {
            case CqlParser.AddColumnsContext add ->
                new Definition.AddColumns(
                        add.columnDefinition().stream()
                                .map(DefinitionReader::column)
                                .toList(),
                        add.IF() != null);
            case CqlParser.DropColumnsContext drop ->
                new Definition.DropColumns(
                        drop.name() != null ? List.of(Names.of(drop.name())) : Names.of(drop.names()),
                        drop.IF() != null,
                        timestamp(drop));
            case CqlParser.RenameColumnsContext rename -> renames(rename.renames());
            case CqlParser.SetOptionsContext options ->
                PropertyReader.read(options.properties().property());
            case CqlParser.AlterColumnContext alter -> {
                Unsupported.ifPresent(alter.MASKED(), MASKING);
                throw typeIsFixed("column", alter.name());
            }
            default -> throw Unsupported.feature(COMPACT_STORAGE);
        };
    }

    private static @Nullable Long timestamp(CqlParser.DropColumnsContext drop) {
        if (drop.INTEGER() == null) {
            return null;
        }
        try {
            return Long.parseLong(
                    (drop.minus == null ? "" : "-") + drop.INTEGER().getText());
        } catch (NumberFormatException tooLong) {
            throw SyntaxErrors.at(drop.INTEGER().getSymbol(), "a timestamp must fit in 64 bits.");
        }
    }

    private static Definition.Renames renames(CqlParser.RenamesContext renames) {
        List<String> names = renames.name().stream().map(Names::of).toList();
        return new Definition.Renames(
                IntStream.range(0, names.size() / 2)
                        .mapToObj(i -> new Definition.Rename(names.get(2 * i), names.get(2 * i + 1)))
                        .toList(),
                renames.IF() != null);
    }

    private static Definition.CreateType createType(CqlParser.CreateTypeContext create) {
        Statement.TableName name = Names.table(create.tableName());
        if (RESERVED_TYPE_NAMES.contains(name.table())
                || Stream.of(Scalar.values()).anyMatch(scalar -> scalar.cql().equals(name.table()))) {
            throw SyntaxErrors.at(
                    create.tableName().table.getStart(),
                    "the name " + name.table() + " is kept for a built-in type. Choose another.");
        }
        return new Definition.CreateType(
                name,
                create.IF() != null,
                create.field().stream().map(DefinitionReader::field).toList());
    }

    private static Definition.FieldDefinition field(CqlParser.FieldContext field) {
        return new Definition.FieldDefinition(Names.of(field.name()), Names.typeName(field.type()));
    }

    private static Definition.TypeChange typeChange(CqlParser.AlterTypeContext alter) {
        if (alter.addField() != null) {
            return new Definition.AddField(
                    field(alter.addField().field()), alter.addField().IF() != null);
        }
        if (alter.renames() != null) {
            return renames(alter.renames());
        }
        throw typeIsFixed("field", alter.name());
    }

    private static CqlException typeIsFixed(String what, CqlParser.NameContext name) {
        return new CqlException.Invalid(
                "The type of the %s %s cannot be changed. Add a new %s, and copy the values to it."
                        .formatted(what, Names.of(name), what));
    }
}
