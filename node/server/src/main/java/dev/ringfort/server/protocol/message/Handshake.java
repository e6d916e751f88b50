package dev.ringfort.server.protocol.message;

import dev.ringfort.admin.Account;
import dev.ringfort.cluster.policy.QueryConsistency;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.cql.api.Session;
import dev.ringfort.server.protocol.frame.BodyReader;
import dev.ringfort.server.protocol.frame.BodyWriter;
import dev.ringfort.server.protocol.frame.ProtocolException;
import dev.ringfort.server.protocol.frame.Version;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The messages with which a client learns and chooses how a connection works. */
public final class Handshake {
    /** Names an option of STARTUP, and an entry of the custom payload. */
    public static final String QUERY_CONSISTENCY = "queryconsistency";

    private static final String CQL_VERSION = "CQL_VERSION";
    private static final String COMPRESSION = "COMPRESSION";
    private static final String LZ4 = "lz4";

    private Handshake() {}

    public static void supported(BodyWriter out) {
        out.u16(3);
        out.string(CQL_VERSION).strings(List.of(Session.CQL_VERSION));
        out.string(COMPRESSION).strings(List.of(LZ4));
        out.string("PROTOCOL_VERSIONS").strings(Version.descriptions());
    }

    /** Other options, such as the driver's name, change nothing. */
    static Request startup(BodyReader in) {
        Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (int left = in.count("options"); left > 0; left--) {
            options.put(in.string("an option's name"), in.string("an option's value"));
        }
        String cqlVersion = options.get(CQL_VERSION);
        if (cqlVersion == null) {
            throw in.malformed("it lacks the option " + CQL_VERSION);
        }
        if (!cqlVersion.startsWith("3.")) {
            throw new ProtocolException("CQL %s is not supported; this node speaks %s and the versions 3.x before it."
                    .formatted(cqlVersion, Session.CQL_VERSION));
        }
        String compression = options.get(COMPRESSION);
        if (compression != null && !compression.equalsIgnoreCase(LZ4)) {
            throw new ProtocolException("The compression " + compression + " is not supported. Use lz4 or none.");
        }
        String consistency = options.get(QUERY_CONSISTENCY);
        return new Request.Startup(
                compression != null,
                consistency == null ? null : QueryConsistency.ofRequest(consistency, ProtocolException::new));
    }

    /** Drivers choose how to answer by the name of Cassandra's class. */
    public static void askForLogin(BodyWriter out) {
        out.string("org.apache.cassandra.auth.PasswordAuthenticator");
    }

    /** SASL's PLAIN: a role to act as, which is passed over, the name and the password, with a NUL between them. */
    static Request login(BodyReader in) {
        Bytes token = in.bytes("the login");
        String[] parts = token == null ? new String[0] : token.asUtf8().split("\0", -1);
        return new Request.LogIn(parts.length == 3 ? new Account(parts[1], parts[2]) : new Account("", ""));
    }

    static Request register(BodyReader in) {
        Set<Event.Kind> kinds = EnumSet.noneOf(Event.Kind.class);
        for (int left = in.count("kinds of event"); left > 0; left--) {
            String name = in.string("a kind of event");
            kinds.add(Stream.of(Event.Kind.values())
                    .filter(kind -> kind.name().equalsIgnoreCase(name))
                    .findAny()
                    .orElseThrow(() -> in.malformed(name + " is none of " + List.of(Event.Kind.values()))));
        }
        return new Request.Register(kinds);
    }
}
