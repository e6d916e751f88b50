package dev.ringfort.cql.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.type.Parts;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.literal.Literals;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads one JSON document as a value of a known type, or gives a {@link MalformedException}. For one thread. */
final class JsonReader {
    private static final int MOST_TOKENS = 1 << 20;
    private static final int SHOWN = 60;

    /** Names are not pooled, so that no document leaves anything behind for the next. */
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.NESTING + 2)
                    .maxNumberLength(Limits.NUMBER_LENGTH)
                    .maxStringLength(Limits.STATEMENT_LENGTH)
                    .maxNameLength(Limits.STATEMENT_LENGTH)
                    .maxTokenCount(MOST_TOKENS)
                    .build())
            .build();

    private interface Reading<T extends @Nullable Object> {
        T from(JsonReader reader) throws IOException;
    }

    private final JsonParser parser;

    private JsonReader(JsonParser parser) {
        this.parser = parser;
    }

    static @Nullable Bytes value(String text, Type type) {
        return JsonReader.<@Nullable Bytes>document(text, reader -> reader.next(type));
    }

    static Map<String, @Nullable Bytes> members(String text, Function<String, @Nullable Type> types) {
        return document(text, reader -> reader.object(types));
    }

    private static <T extends @Nullable Object> T document(String text, Reading<T> reading) {
        try (JsonParser parser = FACTORY.createParser(text)) {
            if (parser.nextToken() == null) {
                throw new MalformedException("it is empty");
            }
            T read = reading.from(new JsonReader(parser));
            if (parser.nextToken() != null) {
                throw new MalformedException("more follows its end");
            }
            return read;
        } catch (JsonProcessingException malformed) {
            throw new MalformedException(malformed.getOriginalMessage());
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    /** The value that starts at the current token. One that has parts may also be a string that holds its JSON. */
    private @Nullable Bytes next(Type type) throws IOException {
        if (parser.hasToken(JsonToken.VALUE_NULL)) {
            return null;
        }
        if (parser.hasToken(JsonToken.VALUE_STRING)) {
            return fromString(type, parser.getText());
        }
        return type instanceof Scalar scalar ? unquoted(scalar) : composite(type);
    }

    private static Bytes fromString(Type type, String text) {
        if (!(type instanceof Scalar scalar)) {
            return document(text, reader -> reader.composite(type));
        }
        if (!StandardCharsets.UTF_8.newEncoder().canEncode(text)) {
            throw new MalformedException("a string holds half of a surrogate pair");
        }
        return parsed(scalar, text);
    }

    private Bytes unquoted(Scalar type) throws IOException {
        boolean fits = switch (type) {
            case BOOLEAN -> parser.currentToken().isBoolean();
            case TINYINT, SMALLINT, INT, BIGINT, COUNTER, VARINT, TIMESTAMP ->
                parser.hasToken(JsonToken.VALUE_NUMBER_INT);
            case FLOAT, DOUBLE, DECIMAL -> parser.currentToken().isNumeric();
            case ASCII, TEXT, BLOB, INET, UUID, TIMEUUID, DATE, TIME, DURATION -> false;
        };
        if (!fits) {
            throw notA(type, parser.getText());
        }
        return parsed(type, parser.getText());
    }

    private static Bytes parsed(Scalar type, String text) {
        Bytes value = Literals.parse(type, text);
        if (value == null) {
            throw notA(type, '"' + text + '"');
        }
        return value;
    }

    private Bytes composite(Type type) throws IOException {
        return Parts.join(
                type,
                switch (type) {
                    case Type.UserDefined user -> fields(user);
                    case Type.MapOf map -> entries(map);
                    default -> array(type);
                });
    }

    private List<@Nullable Bytes> array(Type type) throws IOException {
        expect(JsonToken.START_ARRAY, "an array");
        int size = type instanceof Type.VectorOf vector ? vector.dimensions() : type.fieldCount();
        List<@Nullable Bytes> parts = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            if (size > 0 && parts.size() == size) {
                throw new MalformedException("the array has more than " + size + " elements");
            }
            parts.add(next(type.part(parts.size())));
        }
        if (parts.size() < size) {
            throw new MalformedException("the array has " + parts.size() + " elements instead of " + size);
        }
        return parts;
    }

    private List<@Nullable Bytes> entries(Type.MapOf type) throws IOException {
        expect(JsonToken.START_OBJECT, "an object");
        List<@Nullable Bytes> parts = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            parts.add(fromString(type.key(), parser.currentName()));
            parser.nextToken();
            parts.add(next(type.value()));
        }
        return parts;
    }

    private List<@Nullable Bytes> fields(Type.UserDefined type) throws IOException {
        Map<String, @Nullable Bytes> given = object(name -> {
            int index = type.indexOf(name);
            return index < 0 ? null : type.part(index);
        });
        List<@Nullable Bytes> fields = new ArrayList<>();
        type.fields().forEach(field -> fields.add(given.get(field.name())));
        return fields;
    }

    private Map<String, @Nullable Bytes> object(Function<String, @Nullable Type> types) throws IOException {
        expect(JsonToken.START_OBJECT, "an object");
        Map<String, @Nullable Bytes> members = new LinkedHashMap<>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            String name = name(parser.currentName());
            Type type = types.apply(name);
            if (type == null) {
                throw new MalformedException("there is no column or field " + shown(name));
            }
            parser.nextToken();
            try {
                members.put(name, next(type));
            } catch (MalformedException wrong) {
                throw new MalformedException("in " + name + ", " + wrong.getMessage());
            }
        }
        return members;
    }

    /** As in CQL, a name keeps its capitals only inside quotes of its own. */
    private static String name(String key) {
        boolean quoted = key.length() > 1 && key.startsWith("\"") && key.endsWith("\"");
        return quoted ? key.substring(1, key.length() - 1) : key.toLowerCase(Locale.ROOT);
    }

    private void expect(JsonToken start, String what) throws IOException {
        if (!parser.hasToken(start)) {
            throw new MalformedException("expected " + what + " but found " + shown(parser.getText()));
        }
    }

    private static MalformedException notA(Scalar type, String found) {
        return new MalformedException(shown(found) + " is not of type " + type.cql());
    }

    private static String shown(String text) {
        return text.length() > SHOWN ? text.substring(0, SHOWN) + "..." : text;
    }
}
