package dev.ringfort.e2e.kubernetes;

import static com.datastax.oss.protocol.internal.ProtocolConstants.Opcode.AUTHENTICATE;
import static com.datastax.oss.protocol.internal.ProtocolConstants.Opcode.AUTH_RESPONSE;
import static com.datastax.oss.protocol.internal.ProtocolConstants.Opcode.AUTH_SUCCESS;
import static com.datastax.oss.protocol.internal.ProtocolConstants.Opcode.STARTUP;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringfort.admin.Account;
import dev.ringfort.admin.Ports;
import dev.ringfort.admin.tls.Trust;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/** What a Secret that the operator has published says. */
record Login(Map<String, String> entries) {
    static Login of(Scenario scenario, String name) {
        Secret secret = scenario.client()
                .secrets()
                .inNamespace(scenario.namespace())
                .withName(name)
                .require();
        Map<String, String> entries = new HashMap<>();
        secret.getData()
                .forEach((key, encoded) ->
                        entries.put(key, new String(Base64.getDecoder().decode(encoded), UTF_8)));
        return new Login(entries);
    }

    Account account() {
        return new Account(entries.get("username"), entries.get("password"));
    }

    SSLContext tls() {
        return Trust.parse(entries).context();
    }

    Login with(String key, String value) {
        Map<String, String> changed = new HashMap<>(entries);
        changed.put(key, value);
        return new Login(changed);
    }

    /** Logs in on a new connection, checking that the certificate is for the pod's address. Gives the refusal, if any. */
    Optional<String> tryAt(Pod pod) throws IOException {
        String address = pod.getStatus().getPodIP();
        try (var plain = new Socket(Proxy.NO_PROXY)) {
            plain.connect(new InetSocketAddress(InetAddress.ofLiteral(address), Ports.CQL), 5_000);
            plain.setSoTimeout(60_000);
            var socket = (SSLSocket) tls().getSocketFactory().createSocket(plain, address, Ports.CQL, true);
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            socket.setSSLParameters(parameters);
            byte[] token = ("\0" + account().username() + "\0" + account().password()).getBytes(UTF_8);
            Optional<String> refusal =
                    call(socket, STARTUP, "\0\1\0\013CQL_VERSION\0\0053.0.0".getBytes(UTF_8), AUTHENTICATE);
            return refusal.isPresent()
                    ? refusal
                    : call(
                            socket,
                            AUTH_RESPONSE,
                            ByteBuffer.allocate(Integer.BYTES + token.length)
                                    .putInt(token.length)
                                    .put(token)
                                    .array(),
                            AUTH_SUCCESS);
        }
    }

    @Override
    public String toString() {
        return account().toString();
    }

    private static Optional<String> call(Socket socket, int opcode, byte[] body, int expected) throws IOException {
        socket.getOutputStream()
                .write(ByteBuffer.allocate(9 + body.length)
                        .putInt(4 << 24)
                        .put((byte) opcode)
                        .putInt(body.length)
                        .put(body)
                        .array());
        var in = new DataInputStream(socket.getInputStream());
        in.skipNBytes(Integer.BYTES);
        int answer = in.readByte();
        String text = new String(in.readNBytes(in.readInt()), UTF_8);
        return answer == expected ? Optional.empty() : Optional.of(text);
    }
}
