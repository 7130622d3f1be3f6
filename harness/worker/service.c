#include "harness/worker/service.h"

#define LOADING_TIMEOUT 10.0

static GByteArray *ask(Channel *channel, Request request, const Block *blocks) {
    for (size_t i = 0; i < request.count; i++) {
        request.sizes[i] = blocks[i].size;
    }
    Reply reply;
    if (!channel_ask(channel, &request, blocks, request.count, &reply)) {
        return NULL;
    }
    g_autoptr(GByteArray) bytes = g_byte_array_set_size(g_byte_array_new(), (guint)reply.size);
    return channel_receive(channel, bytes->data, bytes->len) ? g_steal_pointer(&bytes) : NULL;
}

GStrv service_list(RequestKind kind, const Problem *problem, const char *plugin, GError **error) {
    Channel channel = {.purpose = PURPOSE_CHECK, .timeout = LOADING_TIMEOUT};
    g_autoptr(GByteArray) text =
        channel_open(&channel, problem, "", plugin) ? ask(&channel, (Request){.kind = kind}, NULL) : NULL;
    channel_close(&channel);
    if (text == NULL) {
        set_error(error, "%s%s", channel.fault.kind == FAULT_HARNESS ? "" : "while being loaded, it ",
                  channel.fault.detail);
        return NULL;
    }
    g_autoptr(GStrvBuilder) strings = g_strv_builder_new();
    for (size_t at = 0; at < text->len; at += strlen((char *)text->data + at) + 1) {
        g_strv_builder_add(strings, (char *)text->data + at);
    }
    return g_strv_builder_end(strings);
}

GByteArray *service_call(Channel *channel, const Problem *problem, const Block *blocks, size_t count) {
    return channel->process != 0 || channel_open(channel, problem, "", "")
               ? ask(channel, (Request){.kind = REQUEST_SERVE, .count = count}, blocks)
               : NULL;
}
