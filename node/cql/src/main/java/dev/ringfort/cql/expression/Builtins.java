package dev.ringfort.cql.expression;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import dev.ringfort.core.type.Validity;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.json.Json;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.syntax.Unsupported;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Finds the built-in functions, each under its name in snake case and its older one without underscores. */
final class Builtins {
    private static final Map<String, List<Builtin>> BY_NAME = all();

    private Builtins() {}

    /** The overloads of a function. One that takes many types has the one for these arguments. */
    static List<Builtin> named(String name, List<Operand> arguments, Layout layout) {
        List<Builtin> overloads = BY_NAME.get(name);
        if (overloads != null) {
            return overloads;
        }
        return List.of(
                switch (name) {
                    case "token" -> token(layout);
                    case "to_json", "tojson" -> toJson(typeOfOnly(name, arguments));
                    case "map_keys",
                            "map_values",
                            "collection_count",
                            "collection_min",
                            "collection_max",
                            "collection_sum",
                            "collection_avg" -> CollectionFunctions.of(name, typeOfOnly(name, arguments));
                    case "similarity_cosine" -> Similarity.COSINE.of(arguments);
                    case "similarity_euclidean" -> Similarity.EUCLIDEAN.of(arguments);
                    case "similarity_dot_product" -> Similarity.DOT_PRODUCT.of(arguments);
                    case "mask_default", "mask_hash", "mask_inner", "mask_null", "mask_outer", "mask_replace" ->
                        throw Unsupported.feature("data masking, and so the function " + name);
                    default ->
                        throw new CqlException.Invalid("There is no built-in function " + name
                                + ", and Ringfort does not support user-defined functions.");
                });
    }

    static boolean isFromJson(String name) {
        return name.equals("from_json") || name.equals("fromjson");
    }

    static Builtin fromJson(Type result, String receiver) {
        return new Builtin(List.of(Scalar.TEXT), result, (arguments, _) -> {
            try {
                return Json.value(arguments.getFirst().asUtf8(), result);
            } catch (MalformedException wrong) {
                throw new Builtin.Failure(
                        "its JSON is not a valid %s for %s: %s".formatted(result.cql(), receiver, wrong.getMessage()));
            }
        });
    }

    /** An empty value that is not text or a blob counts as null. */
    private static Builtin toJson(Type type) {
        boolean meansEmpty = type == Scalar.TEXT || type == Scalar.ASCII || type == Scalar.BLOB;
        Bytes nothing = Bytes.utf8(Json.text(type, null));
        return new Builtin(
                List.of(type),
                Scalar.TEXT,
                (arguments, _) -> {
                    Bytes value = arguments.getFirst();
                    return value.isEmpty() && !meansEmpty ? nothing : Bytes.utf8(Json.text(type, value));
                },
                nothing);
    }

    private static Type typeOfOnly(String name, List<Operand> arguments) {
        if (arguments.size() != 1) {
            throw new CqlException.Invalid(name + " takes one argument, not " + arguments.size() + ".");
        }
        return arguments.getFirst().known(arguments.getFirst().preferredType());
    }

    private static Builtin token(Layout layout) {
        return new Builtin(
                layout.partitionKeyColumns().stream().map(Column::type).toList(), Scalar.BIGINT, (values, _) -> {
                    Bytes key = Layout.routingKey(values);
                    return Numbers.ofLong((key.isEmpty() ? Token.MIN : Token.of(key)).value());
                });
    }

    private static Map<String, List<Builtin>> all() {
        Map<String, List<Builtin>> all = new HashMap<>();
        BiConsumer<String, List<Builtin>> define = (name, overloads) -> {
            all.put(name, overloads);
            all.put(name.replace("_", ""), overloads);
        };
        TimeFunctions.define(define);
        MathFunctions.define(define);
        for (Scalar type : EnumSet.complementOf(EnumSet.of(Scalar.BLOB))) {
            for (String name : type == Scalar.TEXT ? List.of("text", "varchar") : List.of(type.cql())) {
                define.accept(name + "_as_blob", reinterpreting(type, Scalar.BLOB));
                define.accept("blob_as_" + name, reinterpreting(Scalar.BLOB, type));
            }
        }
        return Map.copyOf(all);
    }

    private static List<Builtin> reinterpreting(Type from, Type to) {
        return List.of(new Builtin(List.of(from), to, (arguments, _) -> Validity.normalized(to, arguments.getFirst())));
    }
}
