package dev.ringfort.operator.contact;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.ClientSecurity;
import dev.ringfort.admin.tls.CredentialsException;
import dev.ringfort.operator.security.Keys;
import java.time.Duration;
import java.util.List;

/** Keeps a client for each set of certificates, so that not every look costs a handshake with every node. Any thread may use it. */
public final class AdminClients {
    /** Short, since a reconcile waits for the slowest pod, and whatever times out is tried again. */
    private static final AdminClient.Timeouts TIMEOUTS =
            new AdminClient.Timeouts(Duration.ofSeconds(4), Duration.ofSeconds(15), Duration.ofSeconds(15));

    private final AdminClient mute = new AdminClient(TIMEOUTS, ClientSecurity.NONE);

    /** A client that is dropped here closes when it is collected. */
    private final Cache<String, AdminClient> byFingerprint =
            Caffeine.newBuilder().expireAfterAccess(Duration.ofMinutes(5)).build();

    /** Without usable certificates it is one that calls no pod, so that every node counts as silent. */
    public AdminClient of(Keys keys) {
        try {
            return keys.credentials()
                    .map(found -> byFingerprint.get(
                            found.fingerprint(),
                            _ -> new AdminClient(TIMEOUTS, new ClientSecurity(found.context(List.of()), null))))
                    .orElse(mute);
        } catch (CredentialsException unusable) {
            return mute;
        }
    }
}
