/* Mapping exports on the GPU. CUDA does not survive a fork, so cuda_mapper.c has the checks. */
#include "tests/daemon/scene.h"

static void check_on(const char *options, const char *name)
{
    pid_t daemon = daemon_start(options);
    /* Before the test's own time is up, so that its last words show. */
    struct outcome mapper = shell("timeout 90 cuda-mapper %s", name);
    ck_assert_msg(mapper.status == 0, "cuda-mapper %s ended with %d: %.2000s", name, mapper.status,
                  mapper.err);
    lk_client *client = client_connect("socket");
    await_empty(client);
    lk_disconnect(client);
    daemon_stop(daemon);
}

#define MAPPER_TEST(name, options) \
    START_TEST(name)               \
    {                              \
        check_on(options, #name);  \
    }                              \
    END_TEST

MAPPER_TEST(data_goes_through_a_product_and_back, "")
MAPPER_TEST(new_pages_are_all_zeros, "")
MAPPER_TEST(a_mapping_outlives_its_buffer_and_its_client, "")
MAPPER_TEST(two_exports_show_one_buffer, "")
MAPPER_TEST(unmapping_returns_the_memory_to_the_device, "")
MAPPER_TEST(mapping_needs_no_context, "")
MAPPER_TEST(a_failed_mapping_closes_its_descriptors, "")
MAPPER_TEST(the_cpu_back_end_is_not_supported, "--backend cpu")

SUITE(client_lk_cuda)
{
    suite_add(data_goes_through_a_product_and_back, GPU_ONLY);
    suite_add(new_pages_are_all_zeros, GPU_ONLY);
    suite_add(a_mapping_outlives_its_buffer_and_its_client, GPU_ONLY);
    suite_add(two_exports_show_one_buffer, GPU_ONLY);
    suite_add(unmapping_returns_the_memory_to_the_device, GPU_ONLY);
    suite_add(mapping_needs_no_context, GPU_ONLY);
    suite_add(a_failed_mapping_closes_its_descriptors, GPU_ONLY);
    suite_add(the_cpu_back_end_is_not_supported, GPU_ONLY);
}
