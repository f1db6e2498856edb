<template>
  <button @click="clear">{{ size }}</button>
</template>

<script setup lang="ts">
import { ref } from "vue";

const size = ref<number>(0);

/** Empties the cart. */
function clear(): void {
  size.value = 0;
}
</script>

<style scoped>
button { color: red; }
</style>
