package dev.ringfort.admin;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The one JSON codec of the admin API, for both of its ends. Any thread may use it. */
public final class AdminJson {
    public static final String MEDIA_TYPE = "application/json";

    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .build();

    private AdminJson() {}

    public static byte[] encode(Record value) {
        try {
            return MAPPER.writeValueAsBytes(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Reads one record.
     *
     * @throws IllegalArgumentException if the bytes are not a valid one, with a message that names the cause
     */
    public static <T extends Record> T decode(byte[] json, Class<T> type) {
        try {
            T value = MAPPER.readValue(json, type);
            Fields.require(value, "the " + type.getSimpleName());
            return value;
        } catch (IOException e) {
            throw new IllegalArgumentException("not a valid " + type.getSimpleName() + ": " + cause(e), e);
        }
    }

    private static String cause(IOException failure) {
        return String.valueOf(
                switch (failure) {
                    case ValueInstantiationException e
                    when e.getCause() instanceof IllegalArgumentException check -> check.getMessage();
                    case JsonProcessingException e -> e.getOriginalMessage();
                    default -> failure.getMessage();
                });
    }
}
