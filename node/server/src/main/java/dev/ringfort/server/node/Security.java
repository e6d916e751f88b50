package dev.ringfort.server.node;

import dev.ringfort.admin.Account;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How a node keeps strangers out.
 *
 * @param credentials the folder with its certificates. With one, every port but that of the metrics needs TLS and a login
 * @param superuser is created if the cluster has no role yet
 */
public record Security(@Nullable Path credentials, @Nullable Account superuser) {
    /** Only for loopback. */
    public static final Security NONE = new Security(null, null);
}
