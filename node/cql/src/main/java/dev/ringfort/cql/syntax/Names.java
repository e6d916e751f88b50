package dev.ringfort.cql.syntax;

import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.grammar.CqlParser;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Reads the names of columns, tables and types. */
final class Names {
    private Names() {}

    static String of(CqlParser.NameContext name) {
        String text = name.getStart().getText();
        if (text.length() > Limits.NAME_LENGTH) {
            throw new CqlException.Invalid(SyntaxErrors.place(name.getStart()) + "a name may have " + Limits.NAME_LENGTH
                    + " characters at most.");
        }
        return name.QUOTED_NAME() == null
                ? text.toLowerCase(Locale.ROOT)
                : text.substring(1, text.length() - 1).replace("\"\"", "\"");
    }

    static List<String> of(CqlParser.NamesContext names) {
        return names.name().stream().map(Names::of).toList();
    }

    static Statement.TableName table(CqlParser.TableNameContext name) {
        return new Statement.TableName(name.keyspace == null ? null : of(name.keyspace), of(name.table));
    }

    static Type type(CqlParser.TypeContext type) {
        return type(type, false);
    }

    private static Type type(CqlParser.TypeContext type, boolean frozen) {
        if (type.STRING() != null) {
            throw Unsupported.feature("custom types");
        }
        String name = type.SET() != null ? "set" : of(type.tableName().table);
        List<CqlParser.TypeContext> parameters = type.type();
        if (parameters.isEmpty() && type.SET() == null) {
            return scalar(name);
        }
        if (name.equals("tuple") || name.equals("vector")) {
            throw Unsupported.feature("the type " + name);
        }
        return switch (name + "/" + parameters.size() + "/" + type.INTEGER().size()) {
            case "frozen/1/0" -> type(parameters.getFirst(), true);
            case "list/1/0" -> new Type.ListOf(type(parameters.getFirst(), frozen), frozen);
            case "set/1/0" -> new Type.SetOf(type(parameters.getFirst(), frozen), frozen);
            case "map/2/0" ->
                new Type.MapOf(type(parameters.getFirst(), frozen), type(parameters.getLast(), frozen), frozen);
            default -> throw SyntaxErrors.at(type.getStart(), type.getText() + " is not a type.");
        };
    }

    private static Scalar scalar(String name) {
        for (Scalar scalar : Scalar.values()) {
            if (scalar.cql().equals(name.equals("varchar") ? "text" : name)) {
                return scalar;
            }
        }
        throw new CqlException.Invalid(
                "Unknown type %s. Ringfort does not support user-defined types; its types are %s."
                        .formatted(
                                name,
                                Arrays.stream(Scalar.values())
                                        .filter(type -> type != Scalar.COUNTER)
                                        .map(Scalar::cql)
                                        .sorted()
                                        .collect(Collectors.joining(", "))));
    }
}
