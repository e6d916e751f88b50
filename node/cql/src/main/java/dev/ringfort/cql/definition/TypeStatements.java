package dev.ringfort.cql.definition;

import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.SchemaChange;
import dev.ringfort.cql.api.SchemaChange.Change;
import dev.ringfort.cql.plan.Catalog;
import dev.ringfort.cql.plan.Compilation;
import dev.ringfort.cql.plan.Plan;
import dev.ringfort.cql.syntax.Definition;
import dev.ringfort.cql.syntax.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** CREATE, ALTER and DROP TYPE, for one type. */
record TypeStatements(String keyspaceName, String name) {
    static TypeStatements of(Statement.TableName name, Compilation compilation) {
        return new TypeStatements(compilation.keyspaceOf(name), name.table());
    }

    Plan create(Definition.CreateType create) {
        return new DefinitionPlan(result(Change.CREATED), Edit.within(keyspaceName, false, (keyspace, _) -> {
            if (!keyspace.types().containsKey(name)) {
                return keyspace.with(define(create.fields().stream()
                        .map(field -> field(field, keyspace))
                        .toList()));
            }
            if (create.ifNotExists()) {
                return keyspace;
            }
            throw new CqlException.Invalid("Type %s.%s already exists.".formatted(keyspaceName, name));
        }));
    }

    Plan alter(Definition.AlterType alter) {
        return new DefinitionPlan(result(Change.UPDATED), Edit.within(keyspaceName, alter.ifExists(), (keyspace, _) -> {
            if (alter.ifExists() && !keyspace.types().containsKey(name)) {
                return keyspace;
            }
            Type.UserDefined type = type(keyspace);
            return switch (alter.change()) {
                case Definition.AddField add -> add(add, type, keyspace);
                case Definition.Renames renames -> UserTypes.replace(keyspace, rename(renames, type));
            };
        }));
    }

    Plan drop(boolean ifExists) {
        return new DefinitionPlan(result(Change.DROPPED), Edit.within(keyspaceName, ifExists, (keyspace, _) -> {
            if (!ifExists && !keyspace.types().containsKey(name)) {
                throw Catalog.noType(keyspaceName, name);
            }
            List<String> users = Stream.concat(
                            keyspace.types().values().stream()
                                    .filter(type -> type.parts().stream().anyMatch(this::isIn))
                                    .map(type -> "the type " + type.name()),
                            keyspace.tables().values().stream()
                                    .filter(table -> isIn(table.columns()))
                                    .map(table -> "the table " + table.name()))
                    .toList();
            if (!users.isEmpty()) {
                throw new CqlException.Invalid("Type %s.%s cannot be dropped while it is used by %s."
                        .formatted(keyspaceName, name, String.join(", ", users)));
            }
            return keyspace.withoutType(name);
        }));
    }

    private Keyspace add(Definition.AddField add, Type.UserDefined type, Keyspace keyspace) {
        Type.Field field = field(add.field(), keyspace);
        if (add.ifNotExists() && type.indexOf(field.name()) >= 0) {
            return keyspace;
        }
        if (isIn(field.type())) {
            throw new CqlException.Invalid("With the field %s %s, the type %s would hold itself."
                    .formatted(field.name(), field.type().cql(), name));
        }
        for (Table table : keyspace.tables().values()) {
            if (isIn(table.partitionKey())) {
                throw new CqlException.Invalid(
                        "Type %s cannot get a field while it is in the partition key of %s: the same key would then have another token."
                                .formatted(name, table.qualifiedName()));
            }
            if (field.type().holdsDuration() && isIn(table.clustering())) {
                throw new CqlException.Invalid(
                        "Type %s is in the PRIMARY KEY of %s, so it cannot hold a duration, which has no order."
                                .formatted(name, table.qualifiedName()));
            }
        }
        return UserTypes.replace(
                keyspace,
                define(Stream.concat(type.fields().stream(), Stream.of(field)).toList()));
    }

    /** All at once, so that two fields can swap their names. */
    private Type.UserDefined rename(Definition.Renames renames, Type.UserDefined type) {
        List<Type.Field> fields = new ArrayList<>(type.fields());
        for (Definition.Rename rename : renames.renames()) {
            int index = type.indexOf(rename.from());
            if (index >= 0) {
                fields.set(index, new Type.Field(rename.to(), type.part(index)));
            } else if (!renames.ifExists()) {
                throw new CqlException.Invalid(
                        "Type %s.%s has no field %s.".formatted(keyspaceName, name, rename.from()));
            }
        }
        return define(List.copyOf(fields));
    }

    private static Type.Field field(Definition.FieldDefinition field, Keyspace keyspace) {
        Type type = UserTypes.resolve(field.type(), keyspace);
        if (type == Scalar.COUNTER) {
            throw new CqlException.Invalid("The field " + field.name() + " cannot be a counter. Only a column can.");
        }
        if (type instanceof Type.UserDefined user && !user.frozen()) {
            throw new CqlException.Invalid("A user type within another must be frozen. Write %s frozen<%s>."
                    .formatted(field.name(), user.cql()));
        }
        return new Type.Field(field.name(), type);
    }

    private Type.UserDefined define(List<Type.Field> fields) {
        Set<String> names = new HashSet<>();
        for (Type.Field field : fields) {
            if (!names.add(field.name())) {
                throw new CqlException.Invalid(
                        "Type %s.%s cannot have two fields named %s.".formatted(keyspaceName, name, field.name()));
            }
        }
        var type = new Type.UserDefined(keyspaceName, name, fields, false);
        UserTypes.requireBounded(type);
        return type;
    }

    private Type.UserDefined type(Keyspace keyspace) {
        return Optional.ofNullable(keyspace.types().get(name)).orElseThrow(() -> Catalog.noType(keyspaceName, name));
    }

    private boolean isIn(List<Column> columns) {
        return columns.stream().map(Column::type).anyMatch(this::isIn);
    }

    private boolean isIn(Type type) {
        return UserTypes.uses(type, name);
    }

    private Result result(Change change) {
        return new Result.SchemaChanged(new SchemaChange(change, SchemaChange.Target.TYPE, keyspaceName, name));
    }
}
