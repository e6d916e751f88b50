package dev.ringfort.server.http;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_ENTITY_TOO_LARGE;
import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;

import dev.ringfort.server.runtime.Encryption;
import dev.ringfort.server.runtime.Lobby;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.PrematureChannelClosureException;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpServerKeepAliveHandler;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers one caller's requests, one at a time. Between them it waits in the lobby. Only its loop may touch it. */
final class HttpConnection extends SimpleChannelInboundHandler<FullHttpRequest> {
    private static final Logger LOG = LoggerFactory.getLogger(HttpConnection.class);
    private static final int LARGEST_HEADERS = 32 << 10;
    private static final int LARGEST_BODY = 64 << 10;

    private final Channel channel;
    private final Lobby lobby;
    private final Function<Request, Response> routes;

    /** Null while a request is in progress. */
    private @Nullable Runnable leaveLobby;

    private boolean lacksTls;

    HttpConnection(Channel channel, Lobby lobby, Function<Request, Response> routes) {
        this.channel = channel;
        this.lobby = lobby;
        this.routes = routes;
    }

    void start() {
        var whole = new HttpObjectAggregator(LARGEST_BODY) {
            @Override
            protected void handleOversizedMessage(ChannelHandlerContext context, HttpMessage oversized) {
                send(
                        Response.failure(
                                HTTP_ENTITY_TOO_LARGE, "a request's body may have at most " + LARGEST_BODY + " bytes"),
                        true);
            }
        };
        var codec = new HttpServerCodec(new HttpDecoderConfig().setMaxHeaderSize(LARGEST_HEADERS));
        channel.pipeline().addLast(codec, new HttpServerKeepAliveHandler(), whole, this);
        leaveLobby = lobby.enter(channel);
    }

    void refusePlain() {
        lacksTls = true;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest message) {
        if (leaveLobby == null) {
            var _ = channel.close();
        } else if (message.decoderResult().isFailure()) {
            send(Response.failure(HTTP_BAD_REQUEST, "this is no HTTP request, or its headers are too long"), false);
        } else if (lacksTls) {
            send(Response.failure(HTTP_BAD_REQUEST, "this node needs TLS; give --credentials"), false);
        } else {
            leaveLobby.run();
            leaveLobby = null;
            var request = Request.of(message, channel);
            Thread.ofVirtual().name("http").start(() -> answer(request));
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (!(Encryption.isTrouble(cause) || cause instanceof PrematureChannelClosureException)) {
            LOG.error("Closing the connection of {} after a failure.", channel.remoteAddress(), cause);
        }
        var _ = channel.close();
    }

    private void answer(Request request) {
        Response response = respond(request);
        if (channel.isOpen()) {
            channel.eventLoop().execute(() -> {
                leaveLobby = lobby.enter(channel);
                send(response, true);
            });
        }
    }

    private Response respond(Request request) {
        try {
            return routes.apply(request);
        } catch (Refusal refusal) {
            return refusal.response();
        } catch (RuntimeException | Error e) {
            LOG.error("{} failed.", request, e);
            return Response.failure(HTTP_INTERNAL_ERROR, "the node failed: " + e);
        }
    }

    /** A caller that asks on without reading the answers is sent away. */
    private void send(Response response, boolean keepOpen) {
        if (!channel.isWritable()) {
            var _ = channel.close();
            return;
        }
        var message = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1,
                HttpResponseStatus.valueOf(response.status()),
                Unpooled.wrappedBuffer(response.body().asBuffer()));
        response.headers().forEach(message.headers()::set);
        message.headers().set("Content-Type", response.contentType()).set("X-Content-Type-Options", "nosniff");
        HttpUtil.setContentLength(message, response.body().length());
        HttpUtil.setKeepAlive(message, keepOpen);
        var _ = channel.writeAndFlush(message);
    }
}
