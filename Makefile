CFLAGS ?= -O3
BUILD ?= build/default
SOURCES := $(sort $(wildcard ext/*.c ext/*/*.c ext/*/*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
FLAGS := -std=c11 -Iext -Wall -Wextra -ffp-contract=off -fno-math-errno -fPIC -fno-plt -fvisibility=hidden '-DOUTLIER_API=__attribute__((visibility("default")))'
outlier.so: $(OBJECTS)
	$(CC) $(CFLAGS) -shared -o $@ $^ -lm -Wl,-z,nodelete
$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(FLAGS) $(CFLAGS) -MMD -c -o $@ $<
-include $(OBJECTS:.o=.d)
