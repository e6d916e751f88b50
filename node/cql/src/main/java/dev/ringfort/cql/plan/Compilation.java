package dev.ringfort.cql.plan;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.View;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.ColumnSpec;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.syntax.Statement;
import dev.ringfort.cql.syntax.Term;
import dev.ringfort.cql.syntax.TypeName;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Resolves names for one statement while it is compiled, and notes what its plan depends on. For one thread. */
public final class Compilation {
    private final Catalog catalog;
    private final @Nullable String defaultKeyspace;
    private final ColumnSpec[] markers;
    private final Map<Statement.TableName, Target> targets = new LinkedHashMap<>();
    private final Set<Type.UserDefined> userTypes = new LinkedHashSet<>();
    private boolean usedDefaultKeyspace;
    private boolean deterministic = true;

    public Compilation(Catalog catalog, @Nullable String defaultKeyspace, int markers) {
        this.catalog = catalog;
        this.defaultKeyspace = defaultKeyspace;
        this.markers = new ColumnSpec[markers];
    }

    /** For a statement that a plan makes up and binds itself, whose markers the client does not see. */
    public Compilation aside(int ownMarkers) {
        return new Compilation(catalog, defaultKeyspace, ownMarkers);
    }

    public String keyspaceOf(Statement.TableName name) {
        if (name.keyspace() != null) {
            return name.keyspace();
        }
        if (defaultKeyspace == null) {
            throw new CqlException.Invalid(
                    "No keyspace has been specified. USE one, or write keyspace." + name.table() + ".");
        }
        usedDefaultKeyspace = true;
        return defaultKeyspace;
    }

    @CanIgnoreReturnValue
    public Target target(Statement.TableName name) {
        return targets.computeIfAbsent(name, _ -> catalog.table(keyspaceOf(name), name.table()));
    }

    /** The table that has the index, if any does. */
    public Optional<Statement.TableName> tableWithIndex(Statement.TableName index) {
        Optional<Statement.TableName> found = catalog.schema()
                .keyspace(keyspaceOf(index))
                .flatMap(keyspace -> keyspace.tableWithIndex(index.table()))
                .map(table -> new Statement.TableName(table.keyspace(), table.name()));
        found.ifPresent(this::target);
        return found;
    }

    /** The table that the view is of, if there is such a view. */
    public Optional<Statement.TableName> baseOf(Statement.TableName view) {
        String keyspaceName = keyspaceOf(view);
        Optional<View> found = catalog.schema()
                .keyspace(keyspaceName)
                .flatMap(keyspace -> keyspace.table(view.table()))
                .map(Table::view);
        found.ifPresent(_ -> target(view));
        return found.map(definition -> new Statement.TableName(keyspaceName, definition.base()));
    }

    /** The type that a name means in a keyspace. */
    public Type type(TypeName name, String keyspace) {
        return name.resolve(keyspace, user -> {
            Type.UserDefined type = catalog.schema()
                    .keyspace(keyspace)
                    .map(found -> found.types().get(user))
                    .orElse(null);
            if (type != null) {
                userTypes.add(type);
            }
            return type;
        });
    }

    /** The user types that the statement names, as their keyspaces define them. */
    public List<Type.UserDefined> userTypes() {
        return List.copyOf(userTypes);
    }

    /** Says what a marker stands for. A marker with a name of its own keeps it. */
    public void declare(Term.Marker marker, Table table, String name, Type type) {
        markers[marker.index()] =
                new ColumnSpec(table.keyspace(), table.name(), Objects.requireNonNullElse(marker.name(), name), type);
    }

    public void noteChangingFunction() {
        deterministic = false;
    }

    /** Whether the same data always gives the same answer. */
    public boolean isDeterministic() {
        return deterministic;
    }

    public Markers markers() {
        return new Markers(List.of(markers));
    }

    /** The users' tables that the statement reads or writes. */
    public List<Table> tables() {
        return targets.values().stream()
                .filter(target -> target.system() == null)
                .map(target -> target.layout().table())
                .toList();
    }

    /** The session's keyspace, if the statement's meaning depends on it. */
    public @Nullable String impliedKeyspace() {
        return usedDefaultKeyspace ? defaultKeyspace : null;
    }
}
