<script>
  export let limit = 50;

  function clear() {
    items = [];
  }
</script>

<button on:click={clear}>{limit}</button>
