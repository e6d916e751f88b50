package dev.ringfort.cql.syntax;

import dev.ringfort.core.type.Scalar;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.grammar.CqlParser;
import java.util.List;
import java.util.Locale;

/** Tells apart what is written like a call: functions, aggregates, casts and the times of cells. */
final class Calls {
    private Calls() {}

    static Term read(CqlParser.CallOperandContext call, List<Term> arguments, boolean inSelector) {
        String function = function(call);
        if (call.type() != null) {
            return cast(call, function, arguments);
        }
        boolean countsRows =
                call.star != null || (arguments.size() == 1 && arguments.getFirst() instanceof Term.Constant);
        if (function.equals("count") && countsRows && inSelector) {
            return new Term.RowCount();
        }
        if (call.star != null) {
            throw SyntaxErrors.at(call.star, "only count takes *, and only in what a SELECT selects.");
        }
        String constant = function.toUpperCase(Locale.ROOT);
        return switch (function) {
            case "writetime", "maxwritetime", "ttl" ->
                new Term.CellTime(Term.CellTime.Aspect.valueOf(constant), cell(call, only(function, arguments)));
            case "count", "min", "max", "sum", "avg" ->
                new Term.Aggregate(Term.Aggregate.Function.valueOf(constant), only(function, arguments));
            default -> new Term.Call(function, arguments);
        };
    }

    private static String function(CqlParser.CallOperandContext call) {
        if (call.TOKEN() != null) {
            return "token";
        }
        Statement.TableName name = Names.table(call.tableName());
        if (name.keyspace() != null && !name.keyspace().equals("system")) {
            throw Unsupported.feature(
                    "user-defined functions, such as " + call.tableName().getText());
        }
        return name.table();
    }

    private static Term cast(CqlParser.CallOperandContext call, String function, List<Term> arguments) {
        if (function.equals("cast")
                && arguments.size() == 1
                && Names.typeName(call.type()) instanceof TypeName.Native(Scalar type)) {
            return new Term.Cast(arguments.getFirst(), type);
        }
        throw SyntaxErrors.at(
                call.getStart(), "write CAST(value AS type), with one value and a type that has no parts.");
    }

    private static Term cell(CqlParser.CallOperandContext call, Term argument) {
        if (!isColumnOrPart(argument)) {
            throw SyntaxErrors.at(
                    call.getStart(),
                    call.tableName().getText() + " takes a column, or a field, element or slice of one.");
        }
        return argument;
    }

    private static boolean isColumnOrPart(Term term) {
        return switch (term) {
            case Term.Field field -> isColumnOrPart(field.of());
            case Term.Element element -> isColumnOrPart(element.of());
            case Term.Slice slice -> isColumnOrPart(slice.of());
            default -> term instanceof Term.ColumnName;
        };
    }

    private static Term only(String function, List<Term> arguments) {
        if (arguments.size() != 1) {
            throw new CqlException.Invalid(function + " takes one argument, not " + arguments.size() + ".");
        }
        return arguments.getFirst();
    }
}
