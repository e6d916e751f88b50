package dev.ringfort.server.admin;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_UNSUPPORTED_TYPE;

import dev.ringfort.admin.AdminJson;
import dev.ringfort.server.http.Refusal;
import dev.ringfort.server.http.Request;
import java.util.regex.Pattern;

/** Keeps a web page, open in a browser that can reach the node, from calling the admin API. */
final class Forgery {
    private static final Pattern NOT_A_DNS_NAME =
            Pattern.compile("(localhost|[0-9.]+|\\[[^]]+])(:[0-9]+)?", Pattern.CASE_INSENSITIVE);

    private Forgery() {}

    static void refuse(Request request) {
        if (request.header("Origin").isPresent()) {
            throw new Refusal(HTTP_FORBIDDEN, "the admin API takes no request from a web page (it has an Origin)");
        }
        // A page whose DNS name has been pointed at loopback reads from its own origin, and so sends no Origin.
        // Under TLS the browser stops it, since the certificate does not have that name.
        String host = request.header("Host").orElse("localhost");
        if (!request.isEncrypted() && !NOT_A_DNS_NAME.matcher(host).matches()) {
            throw new Refusal(HTTP_FORBIDDEN, "without TLS, call the admin API by address or as localhost");
        }
        // A browser sends this type to another origin only with that origin's consent, which is never given.
        String type = request.header("Content-Type").orElse("").split(";", 2)[0].strip();
        if (!request.method().equals("GET") && !type.equalsIgnoreCase(AdminJson.MEDIA_TYPE)) {
            throw new Refusal(HTTP_UNSUPPORTED_TYPE, "send this request with Content-Type: " + AdminJson.MEDIA_TYPE);
        }
    }
}
