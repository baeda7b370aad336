import { account } from '../../../account.js';

export default defineEventHandler((event) => account[getRouterParam(event, 'part')]);
