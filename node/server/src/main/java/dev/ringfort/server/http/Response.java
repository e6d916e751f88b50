package dev.ringfort.server.http;

import dev.ringfort.admin.AdminJson;
import dev.ringfort.admin.Failure;
import dev.ringfort.core.bytes.Bytes;
import java.net.HttpURLConnection;

/** A whole answer to a {@link Request}. */
public record Response(int status, String contentType, Bytes body) {
    public static final Response DONE =
            new Response(HttpURLConnection.HTTP_NO_CONTENT, AdminJson.MEDIA_TYPE, Bytes.EMPTY);

    public static Response json(Record value) {
        return json(HttpURLConnection.HTTP_OK, value);
    }

    static Response failure(int status, String message) {
        return json(status, new Failure(message));
    }

    private static Response json(int status, Record value) {
        return new Response(status, AdminJson.MEDIA_TYPE, Bytes.wrap(AdminJson.encode(value)));
    }
}
