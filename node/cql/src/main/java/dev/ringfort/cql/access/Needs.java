package dev.ringfort.cql.access;

import dev.ringfort.cluster.access.Grant;
import dev.ringfort.cluster.access.Permission;
import dev.ringfort.cluster.access.Resource;
import dev.ringfort.cql.plan.Compilation;
import dev.ringfort.cql.syntax.AccessControl;
import dev.ringfort.cql.syntax.Definition;
import dev.ringfort.cql.syntax.Describe;
import dev.ringfort.cql.syntax.Modification;
import dev.ringfort.cql.syntax.Relation;
import dev.ringfort.cql.syntax.Select;
import dev.ringfort.cql.syntax.Statement;
import dev.ringfort.cql.syntax.Workload;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The permissions that a statement needs. The switches are exhaustive, so no new statement compiles without an answer. */
public final class Needs {
    private Needs() {}

    public static List<Grant> of(Statement statement, Compilation names) {
        return switch (statement) {
            // A view shows the data of its table.
            case Select select ->
                reading(select, table(names.baseOf(select.table()).orElse(select.table()), names));
            // A condition that fails shows the row.
            case Modification write ->
                (write.precondition() == null
                                ? Stream.of(Permission.MODIFY)
                                : Stream.of(Permission.MODIFY, Permission.SELECT))
                        .map(permission -> new Grant(table(write.table(), names), permission))
                        .toList();
            case Modification.Batch batch ->
                batch.statements().stream()
                        .flatMap(write -> of(write, names).stream())
                        .distinct()
                        .toList();
            case Definition definition -> List.of(defining(definition, names));
            // Drivers cannot work without the schema, so it is no secret from anybody who has logged in.
            case Describe _, Statement.Use _ -> List.of();
            // These depend on the roles, so they are checked against the very version that they change or list.
            case AccessControl _, Workload _ -> List.of();
        };
    }

    private static List<Grant> reading(Select select, Resource table) {
        boolean open = switch (table.keyspace()) {
            case "system", "system_schema", "system_virtual_schema" -> true;
            // Traces hold other users' statements. A trace's id is known only to the one who asked for it.
            case "system_traces" -> select.where().stream().anyMatch(Needs::namesTrace);
            default -> false;
        };
        return open ? List.of() : List.of(new Grant(table, Permission.SELECT));
    }

    private static boolean namesTrace(Relation relation) {
        return relation.subject() == Relation.Subject.COLUMN
                && relation.columns().equals(List.of("session_id"))
                && !relation.operator().isBound();
    }

    private static Grant defining(Definition statement, Compilation names) {
        return switch (statement) {
            case Definition.CreateKeyspace _ -> new Grant(Resource.ALL_KEYSPACES, Permission.CREATE);
            case Definition.AlterKeyspace alter -> new Grant(Resource.ofKeyspace(alter.name()), Permission.ALTER);
            case Definition.DropKeyspace drop -> new Grant(Resource.ofKeyspace(drop.name()), Permission.DROP);
            case Definition.CreateTable create -> new Grant(beside(create.name(), names), Permission.CREATE);
            case Definition.AlterTable alter -> new Grant(table(alter.name(), names), Permission.ALTER);
            case Definition.DropTable drop -> new Grant(table(drop.name(), names), Permission.DROP);
            case Definition.Truncate truncate -> new Grant(table(truncate.name(), names), Permission.MODIFY);
            case Definition.CreateIndex create -> new Grant(table(create.table(), names), Permission.ALTER);
            case Definition.DropIndex drop -> altering(names.tableWithIndex(drop.name()), drop.name(), names);
            case Definition.CreateView create ->
                new Grant(
                        Resource.ofTable(
                                names.keyspaceOf(create.name()), create.base().table()),
                        Permission.ALTER);
            case Definition.AlterView alter -> altering(names.baseOf(alter.name()), alter.name(), names);
            case Definition.DropView drop -> altering(names.baseOf(drop.name()), drop.name(), names);
            case Definition.CreateType create -> new Grant(beside(create.name(), names), Permission.CREATE);
            case Definition.AlterType alter -> new Grant(beside(alter.name(), names), Permission.ALTER);
            case Definition.DropType drop -> new Grant(beside(drop.name(), names), Permission.DROP);
        };
    }

    /** An index or a view that does not exist yet may be of any table by the time that the statement runs. */
    private static Grant altering(Optional<Statement.TableName> owner, Statement.TableName name, Compilation names) {
        return new Grant(
                owner.map(found -> table(found, names)).orElseGet(() -> beside(name, names)), Permission.ALTER);
    }

    static Resource table(Statement.TableName name, Compilation names) {
        return Resource.ofTable(names.keyspaceOf(name), name.table());
    }

    private static Resource beside(Statement.TableName name, Compilation names) {
        return Resource.ofTablesIn(names.keyspaceOf(name));
    }
}
