<script setup>
import { euros } from '../../../formats.js';

const { data: balance } = await useFetch('/api/balance');
const { data: cards } = await useFetch('/api/cards');
</script>

<template>
  <main>
    <dl>
      <dt>Balance</dt>
      <dd>{{ euros(balance) }}</dd>
    </dl>
    <!-- Drawn only in the browser, so these values are only in Nuxt's payload. -->
    <ClientOnly>
      <ul>
        <li v-for="card in cards" :key="card.id">
          <span>{{ card.name }}</span> <b>{{ euros(card.limit) }}</b>
        </li>
      </ul>
      <NuxtLink to="/payments">Payments</NuxtLink>
    </ClientOnly>
  </main>
</template>
