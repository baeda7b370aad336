<script setup>
import { euros } from '../../../formats.js';

// Only the browser calls for these, so no page holds them.
const { data: payments } = await useFetch('/api/payments', { server: false });
</script>

<template>
  <table>
    <tbody>
      <tr v-for="payment in payments" :key="payment.id">
        <td>{{ payment.month }}</td>
        <td>{{ payment.payee }}</td>
        <td>{{ euros(payment.amount) }}</td>
      </tr>
    </tbody>
  </table>
</template>
