package dev.ringfort.server.http;

import dev.ringfort.admin.AdminJson;
import dev.ringfort.admin.Failure;
import dev.ringfort.core.bytes.Bytes;
import java.net.HttpURLConnection;
import java.util.Map;

/** A whole answer to a {@link Request}. */
public record Response(int status, String contentType, Bytes body, Map<String, String> headers) {
    public static final Response DONE =
            new Response(HttpURLConnection.HTTP_NO_CONTENT, AdminJson.MEDIA_TYPE, Bytes.EMPTY);

    public Response(int status, String contentType, Bytes body) {
        this(status, contentType, body, Map.of());
    }

    public static Response json(Record value) {
        return json(HttpURLConnection.HTTP_OK, value);
    }

    static Response failure(int status, String message) {
        return json(status, new Failure(message));
    }

    Response with(Map<String, String> headers) {
        return new Response(status, contentType, body, headers);
    }

    private static Response json(int status, Record value) {
        return new Response(status, AdminJson.MEDIA_TYPE, Bytes.wrap(AdminJson.encode(value)));
    }
}
