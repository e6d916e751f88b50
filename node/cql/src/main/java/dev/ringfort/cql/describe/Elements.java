package dev.ringfort.cql.describe;

import dev.ringfort.core.schema.Table;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.plan.Catalog;
import dev.ringfort.cql.plan.Target;
import dev.ringfort.cql.syntax.Describe.Kind;
import dev.ringfort.cql.syntax.Statement;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a DESCRIBE asks for, in an order in which the statements can be run.
 *
 * @param current the session's keyspace
 */
record Elements(Catalog catalog, @Nullable String current, boolean internals) {
    Stream<Element> schema(boolean full) {
        return keyspaceNames()
                .filter(name -> full || !catalog.system().containsKey(name))
                .flatMap(name -> keyspace(name, false));
    }

    Stream<Element> listing(Kind kind) {
        if (kind != Kind.KEYSPACE && current != null) {
            catalog.requireKeyspace(current);
        }
        Stream<String> scope = current == null ? keyspaceNames() : Stream.of(current);
        return switch (kind) {
            case KEYSPACE -> keyspaceNames().flatMap(name -> keyspace(name, true));
            case TABLE -> scope.flatMap(this::tables).map(this::element);
            case TYPE -> scope.flatMap(this::types).map(Elements::element);
            case INDEX, MATERIALIZED_VIEW, FUNCTION, AGGREGATE -> Stream.empty();
        };
    }

    Stream<Element> keyspace(@Nullable String given, boolean only) {
        String name = existing(given);
        Stream<Element> itself = Stream.of(new Element(
                name,
                Kind.KEYSPACE,
                name,
                () -> catalog.schema()
                        .keyspace(name)
                        .map(Statements::keyspace)
                        .orElseGet(() -> Statements.systemKeyspace(name))));
        if (only) {
            return itself;
        }
        Map<String, Type.UserDefined> innermostFirst = new LinkedHashMap<>();
        types(name).forEach(type -> collect(type, innermostFirst));
        return Stream.concat(
                itself,
                Stream.concat(
                        innermostFirst.values().stream().map(Elements::element),
                        tables(name).flatMap(this::withDependents)));
    }

    Stream<Element> table(Statement.TableName name) {
        String keyspace = existing(name.keyspace());
        return withDependents(tables(keyspace)
                .filter(table -> table.name().equals(name.table()))
                .findFirst()
                .orElseThrow(() -> Catalog.noTable(keyspace, name.table())));
    }

    Stream<Element> index(Statement.TableName name) {
        return Stream.of(findIndex(name).orElseThrow(() -> Catalog.noIndex(existing(name.keyspace()), name.table())));
    }

    Stream<Element> view(Statement.TableName name) {
        return Stream.of(findView(name).orElseThrow(() -> Catalog.noView(existing(name.keyspace()), name.table())));
    }

    Stream<Element> type(Statement.TableName name) {
        String keyspace = existing(name.keyspace());
        return Stream.of(element(types(keyspace)
                .filter(type -> type.name().equals(name.table()))
                .findFirst()
                .orElseThrow(() -> Catalog.noType(keyspace, name.table()))));
    }

    Stream<Element> anything(Statement.TableName name) {
        boolean isKeyspace =
                name.keyspace() == null && (current == null || keyspaceNames().anyMatch(name.table()::equals));
        return isKeyspace
                ? keyspace(name.table(), false)
                : findIndex(name)
                        .filter(_ -> tables(existing(name.keyspace()))
                                .noneMatch(table -> table.name().equals(name.table())))
                        .or(() -> findView(name))
                        .map(Stream::of)
                        .orElseGet(() -> table(name));
    }

    private Optional<Element> findIndex(Statement.TableName name) {
        return tables(existing(name.keyspace()))
                .flatMap(Elements::indexes)
                .filter(index -> index.name().equals(name.table()))
                .findFirst();
    }

    private Stream<Element> withDependents(Table table) {
        return Stream.concat(Stream.concat(Stream.of(element(table)), indexes(table)), views(table));
    }

    private Optional<Element> findView(Statement.TableName name) {
        return tables(existing(name.keyspace()))
                .flatMap(this::views)
                .filter(view -> view.name().equals(name.table()))
                .findFirst();
    }

    private Stream<Element> views(Table base) {
        return catalog.schema().keyspace(base.keyspace()).stream()
                .flatMap(keyspace -> keyspace.viewsOf(base.name()).stream())
                .map(view -> new Element(
                        view.keyspace(),
                        Kind.MATERIALIZED_VIEW,
                        view.name(),
                        () -> Statements.view(view, base, internals)));
    }

    private static Stream<Element> indexes(Table table) {
        return table.indexes().stream()
                .map(index ->
                        new Element(table.keyspace(), Kind.INDEX, index.name(), () -> Statements.index(table, index)));
    }

    private String existing(@Nullable String given) {
        String name = given != null ? given : current;
        if (name == null) {
            throw new CqlException.Invalid("No keyspace has been specified. USE one, or name it in the statement.");
        }
        catalog.requireKeyspace(name);
        return name;
    }

    private Stream<String> keyspaceNames() {
        return Stream.concat(catalog.system().keySet().stream(), catalog.schema().keyspaces().keySet().stream())
                .sorted();
    }

    private Stream<Table> tables(String keyspace) {
        SortedMap<String, Target> system = catalog.system().get(keyspace);
        return system != null
                ? system.values().stream().map(target -> target.layout().table())
                : catalog.schema().keyspace(keyspace).stream()
                        .flatMap(found -> found.tables().values().stream())
                        .filter(table -> !table.isView());
    }

    private Stream<Type.UserDefined> types(String keyspace) {
        return catalog.schema().keyspace(keyspace).stream().flatMap(found -> found.types().values().stream());
    }

    private static void collect(Type type, Map<String, Type.UserDefined> found) {
        if (type instanceof Type.UserDefined user && found.containsKey(user.name())) {
            return;
        }
        type.parts().forEach(part -> collect(part, found));
        if (type instanceof Type.UserDefined user) {
            found.put(user.name(), user);
        }
    }

    private Element element(Table table) {
        return new Element(table.keyspace(), Kind.TABLE, table.name(), () -> Statements.table(table, internals));
    }

    private static Element element(Type.UserDefined type) {
        return new Element(type.keyspace(), Kind.TYPE, type.name(), () -> Statements.type(type));
    }
}
