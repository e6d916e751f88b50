package dev.ringfort.admin;

import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * How a client knows a node, and makes itself known.
 *
 * @param tls null for plain TCP, which is only for loopback
 */
public record ClientSecurity(
        @Nullable SSLContext tls, @Nullable Account account) {
    public static final ClientSecurity NONE = new ClientSecurity(null, null);
}
