package dev.ringfort.cql.syntax;

import dev.ringfort.core.type.Scalar;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.grammar.CqlParser;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Reads the names of columns, tables and types. */
final class Names {
    private static final Pattern DIMENSIONS = Pattern.compile("0*[1-9]\\d{0,8}");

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

    static TypeName typeName(CqlParser.TypeContext type) {
        if (type.STRING() != null) {
            return new TypeName.Native(byClass(type.getStart()));
        }
        List<TypeName> parameters = type.type().stream().map(Names::typeName).toList();
        if (parameters.isEmpty() && type.SET() == null) {
            return simpleType(type.tableName());
        }
        String name = type.SET() != null ? "set" : type.tableName().getText().toLowerCase(Locale.ROOT);
        if (name.equals("tuple") && type.INTEGER().isEmpty()) {
            return new TypeName.TupleOf(parameters);
        }
        return switch (name + "/" + parameters.size() + "/" + type.INTEGER().size()) {
            case "frozen/1/0" -> new TypeName.Frozen(parameters.getFirst());
            case "list/1/0" -> new TypeName.ListOf(parameters.getFirst());
            case "set/1/0" -> new TypeName.SetOf(parameters.getFirst());
            case "map/2/0" -> new TypeName.MapOf(parameters.getFirst(), parameters.getLast());
            case "vector/1/1" ->
                new TypeName.VectorOf(
                        parameters.getFirst(), dimensions(type.INTEGER(0).getText()));
            default -> throw SyntaxErrors.at(type.getStart(), type.getText() + " is not a type.");
        };
    }

    private static TypeName simpleType(CqlParser.TableNameContext name) {
        Statement.TableName qualified = table(name);
        Scalar scalar = scalar(name.getText());
        if (scalar != null) {
            return new TypeName.Native(scalar);
        }
        return new TypeName.User(qualified.keyspace(), qualified.table());
    }

    /** Older schemas name a type by the class that Cassandra has for it, in quotes. */
    static @Nullable Scalar scalar(String name) {
        String word = name.toLowerCase(Locale.ROOT);
        for (Scalar scalar : Scalar.values()) {
            if (scalar.cql().equals(word.equals("varchar") ? "text" : word)) {
                return scalar;
            }
        }
        return null;
    }

    private static Scalar byClass(Token token) {
        String quoted = token.getText();
        return switch (quoted.replace("'", "").replace("org.apache.cassandra.db.marshal.", "")) {
            case "AsciiType" -> Scalar.ASCII;
            case "BooleanType" -> Scalar.BOOLEAN;
            case "ByteType" -> Scalar.TINYINT;
            case "BytesType" -> Scalar.BLOB;
            case "DecimalType" -> Scalar.DECIMAL;
            case "DoubleType" -> Scalar.DOUBLE;
            case "DurationType" -> Scalar.DURATION;
            case "FloatType" -> Scalar.FLOAT;
            case "InetAddressType" -> Scalar.INET;
            case "Int32Type" -> Scalar.INT;
            case "IntegerType" -> Scalar.VARINT;
            case "LongType" -> Scalar.BIGINT;
            case "ShortType" -> Scalar.SMALLINT;
            case "SimpleDateType" -> Scalar.DATE;
            case "TimeType" -> Scalar.TIME;
            case "TimeUUIDType" -> Scalar.TIMEUUID;
            case "TimestampType" -> Scalar.TIMESTAMP;
            case "UTF8Type" -> Scalar.TEXT;
            case "UUIDType" -> Scalar.UUID;
            default ->
                throw quoted.matches("(?s)'[\\p{L}_][\\w.$]*(\\(.*)?'")
                        ? Unsupported.feature("custom types, such as " + quoted)
                        : SyntaxErrors.at(token, "expected a type but found the text " + quoted + ".");
        };
    }

    private static int dimensions(String digits) {
        if (!DIMENSIONS.matcher(digits).matches()) {
            throw new CqlException.Invalid("A vector has from 1 to 999,999,999 dimensions.");
        }
        return Integer.parseInt(digits);
    }
}
