package dev.ringfort.cql.write;

import dev.ringfort.core.schema.Column;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.expression.Expression;
import dev.ringfort.cql.expression.Expressions;
import dev.ringfort.cql.layout.Elements;
import dev.ringfort.cql.layout.ListRun;
import dev.ringfort.cql.syntax.Change;
import dev.ringfort.cql.syntax.Term;
import java.util.stream.Collectors;

/** Compiles the changes to a column that is not simply given one value, and refuses those that its type lacks. */
record Operations(Column column, Expressions expressions) {
    Operation compile(Change change) {
        if (column.type() == Scalar.COUNTER) {
            return count(change);
        }
        if (!column.type().isMultiCell()) {
            throw refusal(
                    column.type() instanceof Scalar
                            ? "can only be set as a whole. Only a counter can be added to, and only collections and user types have parts"
                            : "is frozen, so it can only be set or deleted as a whole");
        }
        return switch (change) {
            case Change.Assign assign -> new Operation.Replace(whole(assign.value()));
            case Change.Delete _ -> new Operation.Erase();
            case Change.Add add -> add(add.value());
            case Change.Prepend prepend -> prepend(prepend.value());
            case Change.Subtract subtract -> subtract(subtract.value());
            case Change.AssignElement assign -> assignElement(assign.key(), assign.value());
            case Change.DeleteElement delete -> deleteElement(delete.key());
            case Change.AssignField assign -> assignField(assign.field(), assign.value());
        };
    }

    private Operation count(Change change) {
        return switch (change) {
            case Change.Add add -> new Operation.Count(whole(add.value()), false);
            case Change.Subtract subtract -> new Operation.Count(whole(subtract.value()), true);
            case Change.Delete _ -> new Operation.Erase();
            default ->
                throw refusal("can only be changed as in %1$s = %1$s + 1 or %1$s = %1$s - 1, or deleted"
                        .formatted(column.name()));
        };
    }

    private Operation add(Term value) {
        return switch (column.type()) {
            case Type.ListOf _ -> new Operation.Extend(ListRun.End.BACK, whole(value));
            case Type.SetOf _, Type.MapOf _ -> new Operation.PutAll(whole(value));
            default -> throw notACollection();
        };
    }

    private Operation prepend(Term value) {
        if (column.type() instanceof Type.ListOf) {
            return new Operation.Extend(ListRun.End.FRONT, whole(value));
        }
        throw refusal("is not a list, so nothing can be put in front of it");
    }

    private Operation subtract(Term value) {
        return switch (column.type()) {
            case Type.ListOf _ -> new Operation.RemoveValues(whole(value));
            case Type.SetOf _ -> new Operation.RemoveKeys(whole(value));
            case Type.MapOf map ->
                new Operation.RemoveKeys(expressions.value(value, new Type.SetOf(map.key(), false), column.name()));
            default -> throw notACollection();
        };
    }

    private Operation assignElement(Term key, Term value) {
        return switch (column.type()) {
            case Type.ListOf list ->
                new Operation.SetAt(part("idx", key, Scalar.INT), part("value", value, list.element()));
            case Type.MapOf map -> new Operation.Put(part("key", key, map.key()), part("value", value, map.value()));
            case Type.SetOf _ -> throw refusal("has elements but no values. Add to it with + and take from it with -");
            default -> throw notACollection();
        };
    }

    private Operation deleteElement(Term key) {
        return switch (column.type()) {
            case Type.ListOf _ -> new Operation.DeleteAt(part("idx", key, Scalar.INT));
            case Type.MapOf map -> new Operation.Put(part("key", key, map.key()), whole(new Term.Null()));
            case Type.SetOf set -> new Operation.Put(part("value", key, set.element()), whole(new Term.Null()));
            default -> throw notACollection();
        };
    }

    private Operation assignField(String name, Term value) {
        if (!(column.type() instanceof Type.UserDefined type)) {
            throw refusal("is not a user type, so it has no field " + name);
        }
        int field = type.indexOf(name);
        if (field < 0) {
            throw refusal("has no field %s. Its fields are %s"
                    .formatted(
                            name, type.fields().stream().map(Type.Field::name).collect(Collectors.joining(", "))));
        }
        return new Operation.SetField(
                Elements.fieldPath(field),
                expressions.value(value, type.fields().get(field).type(), column.name() + "." + name));
    }

    private Expression whole(Term term) {
        return expressions.value(term, column.type(), column.name());
    }

    /** Names its marker as Cassandra does, as in {@code key(m)}. */
    private Expression part(String role, Term term, Type type) {
        return expressions.value(term, type, role + "(" + column.name() + ")");
    }

    private CqlException notACollection() {
        return refusal("is not a collection. Set a field as in " + column.name() + ".field = ..., or the whole value");
    }

    private CqlException refusal(String why) {
        return new CqlException.Invalid("The column %s, of type %s, %s."
                .formatted(column.name(), column.type().cql(), why));
    }
}
